//! Exploring as `adaptive` does, and asking a language model when that is stuck.

mod client;
mod prompt;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::adaptive::Adaptive;
use super::{Move, Policy, Situation};
use crate::engine::event::Level;
use crate::engine::outcome::{Abort, Performed};
use crate::engine::policy::{Briefing, Knowledge};
use crate::engine::run::Run;
use crate::screen::Action;
use crate::settings::{EventKind, credentials};
use crate::trace::Step;
use crate::trace::secrets::{self, secret};
use client::Client;
use prompt::{Advice, INSTRUCTIONS, Question};

/// The key has no setting, so that it cannot end up in a file, a report or a printed command.
const KEY_VARIABLE: &str = "KEA_LLM_KEY";
const LONGEST_CALL: Duration = Duration::from_secs(30);
/// Steps with nothing new before the model is asked. A form is where it helps most.
const STUCK_STEPS: u64 = 25;
const STUCK_STEPS_AT_A_FORM: u64 = 6;
/// A form takes several answers in a row.
const CALLS_IN_A_ROW: u32 = 3;
const MOST_FAILURES_IN_A_ROW: u32 = 5;
const RECENT_STEPS: usize = 6;

pub struct Llm {
    run: Arc<Run>,
    knowledge: Arc<Knowledge>,
    adaptive: Adaptive,
    client: Client,
    can_type_unicode: bool,
    steps: u64,
    recent_steps: VecDeque<String>,
    /// For each page, how often the model has been asked there, and the step before which it is not asked again.
    consultations: FxHashMap<usize, (u32, u64)>,
    /// The page that the model is being asked about, and the calls left for it.
    streak: Option<(usize, u32)>,
    failures: u32,
    /// No call is made before this step.
    resume_step: u64,
}

impl Llm {
    pub fn new(briefing: &Briefing) -> Result<Self, Abort> {
        let settings = &briefing.run.settings;
        let (Some(url), Some(model)) = (&settings.llm_url, &settings.llm_model) else {
            return Err(Abort::Fatal(format!(
                "the `llm` policy needs `llm_url` and `llm_model`, and {KEY_VARIABLE} if the endpoint takes a key. \
                 Set them, or choose `adaptive`"
            )));
        };
        credentials(url).into_iter().for_each(|text| drop(secret(text)));
        let key =
            std::env::var(KEY_VARIABLE).ok().map(|key| secret(key.trim())).filter(|key| !key.is_empty());
        Ok(Self {
            run: briefing.run.clone(),
            adaptive: Adaptive::new(briefing)?,
            client: Client::new(url, model, key, LONGEST_CALL.min(settings.check_timeout)),
            can_type_unicode: briefing.can_type_unicode,
            knowledge: briefing.knowledge.clone(),
            steps: 0,
            recent_steps: VecDeque::new(),
            consultations: FxHashMap::default(),
            streak: None,
            failures: 0,
            resume_step: 0,
        })
    }

    /// Each time that it is asked about a page, it is left alone there for twice as long.
    fn is_due(&mut self, page: usize, has_form: bool) -> bool {
        let streak = self.streak.take();
        if self.failures >= MOST_FAILURES_IN_A_ROW || self.steps < self.resume_step {
            return false;
        }
        if let Some((_, left)) = streak.filter(|(asked, left)| *asked == page && *left > 0) {
            self.streak = Some((page, left - 1));
            return true;
        }
        let patience = if has_form { STUCK_STEPS_AT_A_FORM } else { STUCK_STEPS };
        let (times, not_before) = self.consultations.entry(page).or_default();
        if self.adaptive.steps_in_vain() < patience || self.steps < *not_before {
            return false;
        }
        *times += 1;
        *not_before = self.steps + (STUCK_STEPS << (*times).min(16));
        self.streak = has_form.then_some((page, CALLS_IN_A_ROW - 1));
        if !has_form {
            self.resume_step = self.steps + STUCK_STEPS;
        }
        true
    }

    fn consult(&mut self, situation: &Situation) -> Option<Advice> {
        let question = Question::about(situation.screen, situation.offers, &self.recent_steps);
        let most = self.run.settings.llm_max_calls;
        let number = question.has_choices().then(|| self.knowledge.count_call()).filter(|it| *it <= most)?;
        let answer = self.client.ask(INSTRUCTIONS, &question.text);
        self.say(Level::Debug, format!("call {number} to the model:\n{}answer: {answer:?}", question.text));
        if number == most {
            self.say(Level::Info, format!("the model has had its {most} calls (`llm_max_calls`)"));
        }
        let nonsense = || "its answer names no offered action".to_owned();
        match answer.and_then(|answer| question.understand(&answer).ok_or_else(nonsense)) {
            Ok(advice) => {
                self.failures = 0;
                Some(advice)
            }
            Err(why) => {
                self.failures += 1;
                self.resume_step = self.steps + (STUCK_STEPS_AT_A_FORM << self.failures);
                let span = if self.failures < MOST_FAILURES_IN_A_ROW {
                    "for now"
                } else {
                    "for the rest of the run"
                };
                self.say(
                    Level::Warning,
                    format!("the model did not help: {why}. Exploring goes on without it {span}"),
                );
                None
            }
        }
    }

    /// If the report cannot be written, the next step says so.
    fn say(&self, level: Level, text: String) {
        self.run.notice(level, text).ok();
    }
}

impl Policy for Llm {
    fn next(&mut self, situation: &mut Situation) -> Move {
        self.steps += 1;
        let here = self.adaptive.look(situation);
        let has_form = situation.offers.iter().any(|offer| offer.kind == EventKind::SetText);
        match self.is_due(here.page, has_form).then(|| self.consult(situation)).flatten() {
            Some(Advice { offer, text }) => {
                let text = text.filter(|text| self.can_type_unicode || text.is_ascii());
                let text = text.filter(|text| secrets::survives_masking(text));
                text.iter().for_each(|text| secrets::made_up(text));
                self.adaptive.adopt(&here, situation, offer, text)
            }
            None => self.adaptive.decide(&here, situation),
        }
    }

    fn observe_code(&mut self, path: i32, is_new: bool) {
        self.adaptive.observe_code(path, is_new);
    }

    fn observe(&mut self, performed: &Performed, time_explored: Duration) -> Result<(), Abort> {
        if self.recent_steps.len() >= RECENT_STEPS {
            self.recent_steps.pop_front();
        }
        self.recent_steps.push_back(match &performed.taken.step {
            Step::Check { property, .. } => format!("Check {property}"),
            Step::Act(Action::SetText { target, .. }) => format!("Type in {target}"),
            step => step.to_string(),
        });
        self.adaptive.observe(performed, time_explored)
    }

    fn on_reset(&mut self) {
        self.recent_steps.clear();
        self.adaptive.on_reset();
    }

    fn finish(&mut self) -> Result<(), Abort> {
        self.adaptive.finish()
    }
}
