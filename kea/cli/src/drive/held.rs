//! A session's hold on the device. It outlives the properties' program, which is replaced when they are edited.

use std::sync::{Mutex, MutexGuard, PoisonError};

use kea::internal::engine::drive::{Command, Reply, SessionCommand, Status};
use kea::internal::settings::Sources;
use kea::internal::trace::Author;

use super::program::Program;
use crate::outcome::{Failure, Outcome};
use crate::saved;

const REBUILT: &str = "kea has built the properties again, and taken the recorded steps again.";

/// Dropping it puts the device back.
pub struct Held(Mutex<State>);

struct State {
    flags: Vec<String>,
    sources: Sources,
    /// `None` once the session has ended.
    program: Option<Program>,
    /// The lines that have made the recording. They may hold passwords, and so are never shown.
    history: Vec<String>,
}

impl Held {
    /// Builds the properties that `flags` choose, and starts the app. Also gives its first screen.
    pub fn open(flags: &[String], sources: &Sources) -> Outcome<(Self, Reply)> {
        let mut program = Program::build(flags, sources, true).map_err(Failure::told)?;
        let Some(first) = program.ask("reset", Author::User) else { return Err(program.end().told()) };
        let (flags, sources) = (flags.to_vec(), sources.clone());
        Ok((Self(Mutex::new(State { flags, sources, program: Some(program), history: Vec::new() })), first))
    }

    pub fn obey(&self, line: &str, author: Author) -> Reply {
        self.state().obey(line, author).unwrap_or_else(|refusal| *refusal)
    }

    pub fn is_open(&self) -> bool {
        self.state().program.as_mut().is_some_and(Program::is_running)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.state().program.take().map(Program::end);
    }
}

/// The error is the reply to a command that was stopped half way.
type Answer<T = Reply> = Result<T, Box<Reply>>;

fn refusal(why: String) -> Box<Reply> {
    Box::new(Reply::refusal(why))
}

impl State {
    fn obey(&mut self, line: &str, author: Author) -> Answer {
        match Command::parse(line).map_err(refusal)? {
            Command::Session(SessionCommand::Quit) => {
                self.program.take().map(Program::end);
                Ok(Reply::default())
            }
            Command::Session(SessionCommand::Undo) => {
                let count = self.history.len().checked_sub(1);
                self.repeat(count.ok_or(refusal("the recording is empty".to_owned()))?, None)
            }
            Command::Session(SessionCommand::Rewind) => {
                let mark = self.history.iter().rposition(|it| Command::parse(it) == Ok(Command::Mark));
                self.repeat(mark.ok_or(refusal("there is no mark; `mark` sets one".to_owned()))? + 1, None)
            }
            Command::Session(SessionCommand::Rebuild) => {
                let program = self.build()?;
                self.repeat(self.count_before_checks(), Some(program)).map(after_rebuilding)
            }
            Command::Check(_) | Command::Properties => {
                let Some(program) = self.build_if_edited()? else { return self.send(line, author) };
                self.repeat(self.count_before_checks(), Some(program))?;
                self.send(line, author).map(after_rebuilding)
            }
            Command::Replay(name) => {
                let file = saved::named(&name, &self.sources).map_err(|it| refusal(it.message))?;
                self.start_afresh(&format!("replay {}", file.display()), author)
            }
            Command::Reset | Command::Follow(_) => self.start_afresh(line, author),
            _ => self.send(line, author),
        }
    }

    fn send(&mut self, line: &str, author: Author) -> Answer {
        let Some(reply) = self.program.as_mut().and_then(|program| program.ask(line, author)) else {
            let why = self.program.take().map(|program| format!(":\n{}", program.end().message));
            return Err(refusal(format!("the session has ended{}", why.unwrap_or_default())));
        };
        self.history.extend(reply.is_recorded.then(|| line.to_owned()));
        Ok(reply)
    }

    /// For a line that begins with a reset.
    fn start_afresh(&mut self, line: &str, author: Author) -> Answer {
        if let Some(edited) = self.build_if_edited()? {
            self.replace_program(edited);
            self.history.clear();
            self.send("reset", author)?;
        }
        let earlier = self.history.len();
        let reply = self.send(line, author)?;
        // One that was refused outright has left the recording as it was.
        if reply.is_recorded || reply.status != Status::Refused {
            self.history.drain(..earlier);
        }
        Ok(reply)
    }

    /// The session goes on with the old program if the new one does not build.
    fn build(&self) -> Answer<Program> {
        Program::build(&self.flags, &self.sources, false).map_err(|failure| refusal(failure.message))
    }

    fn build_if_edited(&self) -> Answer<Option<Program>> {
        let new = self.build()?;
        if self.program.as_ref().is_some_and(|old| old.version != new.version) {
            return Ok(Some(new));
        }
        new.end();
        Ok(None)
    }

    fn replace_program(&mut self, new: Program) {
        self.program.take().map(Program::end);
        new.listen();
        self.program = Some(new);
    }

    /// A check that is tried again after an edit should begin where the last one did.
    fn count_before_checks(&self) -> usize {
        let is_check = |line: &String| matches!(Command::parse(line), Ok(Command::Check(_)));
        self.history.iter().rposition(|line| !is_check(line)).map_or(0, |last| last + 1)
    }

    /// Takes the first lines of the history again from a reset, in a new program if there is one. Nobody has asked to
    /// buy or send anything twice, so the guard holds them as it does kea's own steps.
    fn repeat(&mut self, count: usize, new: Option<Program>) -> Answer {
        let recording = self.send("code", Author::Kea)?.text;
        if let Some(new) = new {
            self.replace_program(new);
        }
        let lines = std::mem::take(&mut self.history);
        let mut last = self.send("reset", Author::Kea)?;
        for (number, line) in (1..).zip(&lines[..count]) {
            let reply = self.send(line, Author::Kea)?;
            if !reply.is_recorded {
                let text = format!(
                    "The recording was:\n{recording}\nIts step {number} cannot be taken again: {}",
                    reply.text
                );
                return Err(Box::new(Reply { text, status: Status::Refused, ..reply }));
            }
            last = reply;
        }
        let now = self.send("screen", Author::Kea)?;
        Ok(if last.status == Status::Failed { Reply { screen: now.screen, ..last } } else { now })
    }
}

fn after_rebuilding(reply: Reply) -> Reply {
    Reply { text: format!("{REBUILT}\n{}", reply.text).trim_end().to_owned(), ..reply }
}
