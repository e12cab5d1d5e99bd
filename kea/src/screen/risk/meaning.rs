//! What one text or id says, by the phrases in it.

use super::spelling::{Sentence, WORD, Word, id_words, sentences};
use super::vocabulary::{ANY_LANGUAGE, Found, IDS, Role, TEXTS, Vocabulary, length};
use super::{Risk, gravest};

/// More characters than this make an article or terms of use, which mention anything.
const LONGEST_TEXT: usize = 600;
/// A longer sentence describes something, unless it asks or warns.
const LONGEST_COMMAND: usize = 9 * WORD;
/// The most that stands between "delete" and "account".
const FARTHEST_OBJECT: usize = 5 * WORD;

/// How a button answers a question.
#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Yes,
    /// "Continue", which also turns the pages of a tour.
    Onward,
    /// "Delete", with no word of what.
    Erase,
    /// A key of a number pad. The last digit of a PIN confirms.
    Digit,
    No,
}

#[derive(Default)]
pub struct Meaning {
    /// What it risks as the label of a control, prices aside.
    pub risk: Option<Risk>,
    /// Whether the risk rests on one word with other meanings, such as "Order".
    pub is_doubtful: bool,
    /// The risk that it asks about or warns of.
    pub warning: Option<Risk>,
    /// What the action key risks in a field of this name.
    pub as_field: Option<Risk>,
    /// What confirming risks on a page that shows it, such as "Order summary".
    pub as_page: Option<Risk>,
    pub answer: Option<Answer>,
    pub is_question: bool,
    pub has_price: bool,
    /// Whether it is a price and no more.
    pub is_price: bool,
    /// Whether it has a price for each month or the like.
    pub has_rate: bool,
    /// Whether it names a plan or a pack that an app sells, such as "12 months".
    pub is_plan: bool,
    /// Whether it names searching, sorting or a tab.
    pub is_search: bool,
    /// Whether it is the id of something that a user wrote.
    pub is_content: bool,
}

impl Meaning {
    pub fn of_text(text: &str) -> Self {
        let mut meaning = Self::default();
        if text.is_empty() || is_too_long(text) {
            return meaning;
        }
        let sentences: Vec<Sentence> = text.lines().flat_map(sentences).collect();
        sentences.iter().for_each(|sentence| meaning.read(sentence, &TEXTS));
        // Some toolkits join the texts of a product's card, a line each.
        meaning.is_price &= sentences.len() == 1;
        meaning
    }

    pub fn of_id(id: &str) -> Self {
        let mut meaning = Self::default();
        if !id.is_empty() && !is_too_long(id) {
            meaning.read(&Sentence { words: id_words(id), is_question: false }, &IDS);
        }
        meaning
    }

    fn read(&mut self, sentence: &Sentence, vocabulary: &Vocabulary) {
        let Sentence { words, is_question } = sentence;
        self.is_question |= is_question;
        let all = vocabulary.find(words);
        let found: Vec<&Found> = all.iter().filter(|it| !is_excused(it, &all, words)).collect();
        let is_command = *is_question || length(words) <= LONGEST_COMMAND;
        for it in &found {
            match it.role {
                Role::Act(risk) if is_command || risk == Risk::Destroy => {
                    self.note(risk, it.stands_alone, *is_question || risk == Risk::Destroy);
                }
                Role::Verb(risk) if is_command && has_object(it, risk, &found, words) => {
                    self.note(risk, false, *is_question)
                }
                Role::Warning(risk) => self.note(risk, false, true),
                Role::Erase if erases_everything(it, &found, words) => self.note(Risk::Destroy, false, true),
                Role::Erase => self.answer = self.answer.or(Some(Answer::Erase)),
                Role::Field(risk) => raise(&mut self.as_field, risk),
                Role::Page(risk) => raise(&mut self.as_page, risk),
                Role::Digit if words.len() == 1 => self.answer = self.answer.or(Some(Answer::Digit)),
                Role::Yes => self.answer = self.answer.or(Some(Answer::Yes)),
                Role::Onward => self.answer = self.answer.or(Some(Answer::Onward)),
                Role::No if self.answer.is_none_or(|it| it == Answer::Erase) => {
                    self.answer = Some(Answer::No)
                }
                Role::Price => {
                    let is_period =
                        |next: &&Found| next.role == Role::Period && next.words.start == it.words.end;
                    self.has_price = true;
                    self.is_price |= length(words) == length(&words[it.words.clone()]);
                    self.has_rate |= found.iter().any(is_period);
                }
                Role::Plan => self.is_plan = true,
                Role::Search => self.is_search = true,
                Role::Content => self.is_content = true,
                _ => {}
            }
        }
    }

    fn note(&mut self, risk: Risk, is_doubtful: bool, is_warning: bool) {
        self.is_doubtful = is_doubtful && (self.is_doubtful || self.risk.is_none());
        raise(&mut self.risk, risk);
        if is_warning {
            raise(&mut self.warning, risk);
        }
    }
}

fn raise(known: &mut Option<Risk>, risk: Risk) {
    *known = gravest(known.iter().copied().chain([risk]));
}

fn is_too_long(text: &str) -> bool {
    text.len() > LONGEST_TEXT && text.chars().nth(LONGEST_TEXT).is_some()
}

/// Whether it is part of a harmless phrase, or a word next to it makes it a topic ("Call log") or denies it.
fn is_excused(it: &Found, all: &[Found], words: &[Word]) -> bool {
    let has_neighbours =
        matches!(it.role, Role::Act(risk) | Role::Verb(risk) | Role::Object(risk) if risk != Risk::Destroy);
    let joins = |end: usize, start: usize| end == start && !words[start].starts_clause;
    all.iter().any(|other| match other.role {
        Role::Harmless if it.role != Role::No => {
            let overlaps = other.words.start < it.words.end && it.words.start < other.words.end;
            overlaps && other.words.len() >= it.words.len()
        }
        Role::Before if has_neighbours && !matches!(it.role, Role::Object(_)) => {
            other.language == it.language && joins(other.words.end, it.words.start)
        }
        Role::After if has_neighbours && !it.is_verb => {
            other.language == it.language && joins(it.words.end, other.words.start)
        }
        _ => false,
    })
}

/// Whether "Renew" has its "membership", or "Notify" its "driver".
fn has_object(verb: &Found, risk: Risk, found: &[&Found], words: &[Word]) -> bool {
    found.iter().any(|object| {
        object.role == Role::Object(risk)
            && object.words != verb.words
            && is_near(verb, object, FARTHEST_OBJECT, words)
    })
}

/// Whether "all", "account" or the like stands near the verb, and is not "all filters".
fn erases_everything(verb: &Found, found: &[&Found], words: &[Word]) -> bool {
    let with_role = |role: Role| found.iter().filter(move |it| it.role == role);
    with_role(Role::Everything).any(|object| {
        object.words != verb.words
            && is_near(verb, object, FARTHEST_OBJECT, words)
            && !with_role(Role::Trifle).any(|trifle| is_near(object, trifle, WORD, words))
    })
}

/// Whether they are of one language, with at most `limit` between them.
fn is_near(a: &Found, b: &Found, limit: usize, words: &[Word]) -> bool {
    let between = a.words.end.min(b.words.end)..a.words.start.max(b.words.start);
    [a.language, ANY_LANGUAGE].contains(&b.language)
        && words.get(between).is_none_or(|between| length(between) <= limit)
}
