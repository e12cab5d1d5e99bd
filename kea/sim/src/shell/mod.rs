//! The phone's `sh`, with the file and text tools that both platforms have.
//!
//! A face makes an [`Io`] from its connection, feeds `io.stdin`, calls `io.kill(SIGHUP)` when the
//! client goes, and runs a [`Shell`] with its own [`Commands`].

mod file_tools;
mod io;
mod parse;
mod tar;
mod text_tools;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::Duration;

pub(crate) use io::{Io, Pipe, SIGHUP, SIGINT, Sink, check_writable};
use parse::{Body, Command, Job, Piece, Pipeline, Redirect, Script, Word};

use crate::timing::cost;

const MAX_NESTING: usize = 20;

/// A platform's own programs.
pub(crate) trait Commands: Send + Sync {
    /// Runs a program, or gives `None` if the platform has none of this name. It is asked before
    /// the shared tools are.
    fn run(&self, name: &str, args: &[&str], io: &Io) -> Option<i32>;

    /// How the shell names itself in errors.
    fn shell_name(&self) -> &'static str {
        "/system/bin/sh"
    }

    /// What the shell says of a program that is missing.
    fn not_found(&self) -> &'static str {
        "inaccessible or not found"
    }

    fn prompt(&self, _folder: &str) -> String {
        "$ ".into()
    }
}

#[derive(Clone)]
pub(crate) struct Shell {
    commands: Arc<dyn Commands>,
    io: Io,
    status: i32,
    exited: bool,
    nesting: usize,
    /// Whether a trap lets it go on after Ctrl-C has ended a command.
    traps_interrupt: bool,
}

impl Shell {
    pub fn new(commands: Arc<dyn Commands>, mut io: Io) -> Self {
        let pid = io.device.phone().next_pid().to_string();
        let variables =
            [("PWD", "/"), ("HOME", "/"), ("USER", "shell"), ("TMPDIR", "/data/local/tmp"), ("$", &pid)];
        io.variables.extend(variables.map(|(name, value)| (name.into(), value.into())));
        io.variables.insert("EXTERNAL_STORAGE".into(), "/sdcard".into());
        Self { commands, io, status: 0, exited: false, nesting: 0, traps_interrupt: false }
    }

    /// Runs a command line, or with an empty one reads commands from stdin. Gives the exit status.
    /// It counts each line as a shell command, and spends the time that starting a shell takes.
    pub fn run(mut self, line: &str) -> i32 {
        self.io.device.spend(cost::SHELL);
        if line.is_empty() {
            return self.converse();
        }
        self.io.device.count(|stats| stats.shell_commands += 1);
        self.evaluate(line)
    }

    /// Runs one program in a process that `io` describes, as `run-as` does.
    pub fn execute(commands: Arc<dyn Commands>, io: Io, args: &[&str]) -> i32 {
        Self { commands, io, status: 0, exited: false, nesting: 0, traps_interrupt: false }.program(args)
    }

    fn complain(&self, status: i32, message: &str) -> i32 {
        self.io.fail(status, format!("{}: {message}", self.commands.shell_name()))
    }

    fn evaluate(&mut self, text: &str) -> i32 {
        self.nesting += 1;
        self.status = match parse::parse(text) {
            _ if self.nesting > MAX_NESTING => self.complain(1, "can't fork - try again"),
            Ok(script) => self.script(&script),
            Err(parse::Error::Unfinished(cause)) => self.complain(1, cause),
            Err(parse::Error::Unexpected(text)) => {
                self.complain(1, &format!("syntax error: unexpected '{text}'"))
            }
        };
        self.nesting -= 1;
        self.status
    }

    fn converse(&mut self) -> i32 {
        let mut text = String::new();
        while !self.exited {
            if self.io.terminal {
                let prompt =
                    if text.is_empty() { self.commands.prompt(&self.io.path(".")) } else { "> ".into() };
                self.io.print(prompt);
            }
            let line = self.io.read_line();
            text.push_str(line.as_deref().unwrap_or_default());
            if line.is_none() || !matches!(parse::parse(&text), Err(parse::Error::Unfinished(_))) {
                self.io.device.count(|stats| stats.shell_commands += u64::from(line.is_some()));
                self.evaluate(&std::mem::take(&mut text));
            }
            let signal = &self.io.signal;
            if self.io.terminal
                && signal.compare_exchange(SIGINT, 0, Ordering::SeqCst, Ordering::SeqCst).is_ok()
            {
                text.clear();
            } else if line.is_none() || self.io.killed().is_some() {
                break;
            }
        }
        self.status
    }

    fn is_over(&self) -> bool {
        self.exited || self.io.killed().is_some()
    }

    fn script(&mut self, script: &Script) -> i32 {
        for job in script {
            if job.background && !self.is_over() {
                let (mut shell, job) = (self.clone(), job.clone());
                shell.io.stdin = Pipe::holding(&[]);
                thread::spawn(move || shell.job(&job));
                self.status = 0;
            } else {
                self.job(job);
            }
        }
        self.status
    }

    fn job(&mut self, job: &Job) {
        for (after, pipeline) in &job.pipelines {
            if !self.is_over() && after.is_none_or(|success| success == (self.status == 0)) {
                let status = self.pipeline(pipeline);
                self.status = self.io.killed().unwrap_or(if pipeline.negated {
                    i32::from(status == 0)
                } else {
                    status
                });
                if self.traps_interrupt {
                    let _ = self.io.signal.compare_exchange(SIGINT, 0, Ordering::SeqCst, Ordering::SeqCst);
                }
            }
        }
    }

    fn pipeline(&mut self, pipeline: &Pipeline) -> i32 {
        let (last, earlier) = pipeline.commands.split_last().expect("the parser gives no empty pipeline");
        if earlier.is_empty() {
            return self.command(last);
        }
        thread::scope(|scope| {
            let mut reader = self.clone();
            let mut writers = Vec::new();
            for command in earlier {
                let (mut writer, pipe) = (reader.clone(), Pipe::default());
                (writer.io.stdout, writer.io.signal) = (pipe.sink(), Arc::default());
                reader.io.stdin = pipe.clone();
                writers.push(writer.io.clone());
                scope.spawn(move || {
                    writer.command(command);
                    pipe.close();
                });
            }
            // A signal wakes only the session's own stdin, so pass it on to the last command's.
            let (io, done) = (reader.io.clone(), Arc::new(std::sync::atomic::AtomicBool::new(false)));
            let finished = done.clone();
            scope.spawn(move || {
                io.wait_for(Duration::MAX, |_| finished.load(Ordering::SeqCst));
                io.stdin.close();
                writers.iter().for_each(|writer| writer.kill(io::SIGPIPE));
            });
            let status = reader.command(last);
            done.store(true, Ordering::SeqCst);
            self.io.device.wake();
            status
        })
    }

    fn command(&mut self, command: &Command) -> i32 {
        let streams = (self.io.stdin.clone(), self.io.stdout.clone(), self.io.stderr.clone());
        let status = match command.redirects.iter().try_for_each(|redirect| self.redirect(redirect)) {
            Ok(()) => self.body(&command.body),
            Err(message) => self.complain(1, &message),
        };
        (self.io.stdin, self.io.stdout, self.io.stderr) = streams;
        status
    }

    fn redirect(&mut self, Redirect { descriptor, operator, target }: &Redirect) -> Result<(), String> {
        let target = self.expand_whole(target);
        let (path, device) = (self.io.path(&target), self.io.device.clone());
        let old = device.phone().files.read(&path);
        let sink: Sink = match (*operator, path.as_str()) {
            ("<", _) => {
                let bytes = old.or((path == "/dev/null").then(Arc::default));
                let bytes = bytes.ok_or(format!("can't open {target}: No such file or directory"))?;
                self.io.stdin = Pipe::holding(&bytes);
                return Ok(());
            }
            (">&", _) if target == "2" => self.io.stderr.clone(),
            (">&", _) | (_, "/dev/stdout") => self.io.stdout.clone(),
            (_, "/dev/null") => Arc::new(|_| true),
            _ => {
                let kept = if *operator == ">>" { old.unwrap_or_default() } else { Default::default() };
                self.io
                    .write_file(&path, &kept)
                    .map_err(|cause| format!("can't create {target}: {cause}"))?;
                Arc::new(move |bytes| {
                    let files = &mut device.phone().files;
                    let fits = files.has_room_for(bytes.len());
                    if fits {
                        files.write(&path, &[&files.read(&path).unwrap_or_default(), bytes].concat());
                    }
                    fits
                })
            }
        };
        if *descriptor == 2 || *operator == "&>" {
            self.io.stderr = sink.clone();
        }
        if *descriptor == 1 {
            self.io.stdout = sink;
        }
        Ok(())
    }

    fn body(&mut self, body: &Body) -> i32 {
        match body {
            Body::Simple(words) => self.simple(words),
            Body::Group(script) => self.script(script),
            Body::Subshell(script) => self.clone().script(script),
            Body::If(branches, otherwise) => {
                let chosen = branches.iter().find(|(condition, _)| self.script(condition) == 0);
                self.status = 0;
                self.script(chosen.map_or(otherwise, |(_, branch)| branch))
            }
            Body::While(wanted, condition, body) => {
                let mut status = 0;
                while (self.script(condition) == 0) == *wanted && !self.is_over() {
                    status = self.script(body);
                }
                if self.exited { self.status } else { status }
            }
            Body::For(name, words, body) => {
                for value in words.iter().flat_map(|word| self.expand(word)).collect::<Vec<_>>() {
                    self.io.variables.insert(name.clone(), value);
                    self.script(body);
                }
                self.status
            }
        }
    }

    fn simple(&mut self, words: &[Word]) -> i32 {
        let assigns = |word: &&Word| {
            let Some((Piece::Text(text), false)) = word.first() else { return false };
            text.split_once('=').is_some_and(|(name, _)| !name.is_empty() && name.chars().all(parse::is_name))
        };
        let (assignments, words) = words.split_at(words.iter().take_while(assigns).count());
        let args: Vec<_> = words.iter().flat_map(|word| self.expand(word)).collect();
        let before = (!args.is_empty() && !assignments.is_empty()).then(|| self.io.variables.clone());
        let assignments: Vec<_> = assignments.iter().map(|word| self.expand_whole(word)).collect();
        assignments.iter().for_each(|assignment| self.assign(assignment));
        let status = self.program(&args.iter().map(String::as_str).collect::<Vec<_>>());
        if let Some(before) = before {
            self.io.variables = before;
        }
        status
    }

    fn assign(&mut self, assignment: &str) {
        self.io.variables.extend(assignment.split_once('=').map(|(name, value)| (name.into(), value.into())));
    }

    fn program(&mut self, args: &[&str]) -> i32 {
        let Some((path, args)) = args.split_first() else { return 0 };
        let name = path.strip_prefix("/system").unwrap_or(path).strip_prefix("/bin/").unwrap_or(path);
        match (name, args) {
            ("exit", _) => {
                self.exited = true;
                args.first().map_or(self.status, |status| status.parse::<i32>().unwrap_or(1) & 255)
            }
            ("exec", _) => {
                let status = self.program(args);
                self.exited = !args.is_empty();
                status
            }
            ("set", ["--", values @ ..]) => {
                self.assign(&format!("#={}", values.len()));
                self.assign(&format!(
                    "@={}",
                    values.iter().map(|value| format!("{value}\0")).collect::<String>()
                ));
                0
            }
            ("export", _) => {
                args.iter().for_each(|assignment| self.assign(assignment));
                0
            }
            ("env", [first, rest @ ..]) if first.contains('=') => {
                let mut shell = self.clone();
                shell.assign(first);
                shell.program(&[&["env"], rest].concat())
            }
            ("toybox" | "env" | "command", [_, ..]) => self.program(args),
            ("nohup" | "setsid", _) => {
                let mut shell = self.clone();
                shell.io.signal = Arc::default();
                shell.program(args)
            }
            ("trap", ["", "HUP"]) => {
                self.io.signal = Arc::default();
                0
            }
            ("trap", [":", "INT", ..]) => {
                self.traps_interrupt = true;
                0
            }
            ("sh", ["-c", line, ..]) => Self { traps_interrupt: false, ..self.clone() }.evaluate(line),
            ("sh", [] | ["-" | "-i"]) => self.clone().converse(),
            ("eval", _) => self.evaluate(&args.join(" ")),
            ("cd", _) => {
                let folder = self.io.path(args.first().unwrap_or(&"/"));
                if !self.io.device.phone().files.is_folder(&folder) {
                    return self.complain(2, &format!("cd: {folder}: No such file or directory"));
                }
                if let Err(cause) = self.io.check_readable(&folder) {
                    return self.complain(2, &format!("cd: {folder}: {cause}"));
                }
                self.assign(&format!("PWD={folder}"));
                0
            }
            ("read", _) => {
                let line = self.io.read_line();
                let value = line.as_deref().unwrap_or_default().trim_matches([' ', '\t', '\n']);
                self.assign(&format!(
                    "{}={value}",
                    args.last().filter(|arg| **arg != "-r").unwrap_or(&"REPLY")
                ));
                i32::from(line.is_none())
            }
            ("kill", [.., pid]) if self.io.variables.get("$").is_some_and(|own| own == pid) => {
                self.exited = true;
                128 + args[0].strip_prefix('-').and_then(|signal| signal.parse().ok()).unwrap_or(15)
            }
            _ => (self.commands.run(name, args, &self.io))
                .or_else(|| text_tools::run(name, args, &self.io))
                .or_else(|| file_tools::run(name, args, &self.io))
                .unwrap_or_else(|| self.complain(127, &format!("{path}: {}", self.commands.not_found()))),
        }
    }

    fn value(&self, piece: &Piece) -> String {
        match piece {
            Piece::Text(text) => text.clone(),
            Piece::Variable(name) if name == "?" => self.status.to_string(),
            Piece::Variable(name) => self.io.variables.get(name).cloned().unwrap_or_default(),
            Piece::Output(script) => {
                let (mut shell, pipe) = (self.clone(), Pipe::default());
                shell.io.stdout = pipe.sink();
                shell.script(script);
                String::from_utf8_lossy(&pipe.drain()).trim_end_matches('\n').into()
            }
        }
    }

    fn expand_whole(&self, word: &Word) -> String {
        word.iter().map(|(piece, _)| self.value(piece)).collect()
    }

    /// The arguments that a word stands for: what is not quoted is split and globbed.
    fn expand(&self, word: &Word) -> Vec<String> {
        if let Some((all, _)) =
            word.iter().find(|(piece, _)| matches!(piece, Piece::Variable(name) if name == "@"))
        {
            return self.value(all).split_terminator('\0').map(str::to_owned).collect();
        }
        let (mut fields, mut globs) = (vec![None::<String>], false);
        for (piece, quoted) in word {
            let value = self.value(piece);
            globs |= !quoted && value.contains(['*', '?']);
            let splits = !quoted && !matches!(piece, Piece::Text(_));
            for (at, part) in value.split(|c| splits && matches!(c, ' ' | '\t' | '\n')).enumerate() {
                if at > 0 {
                    fields.push(None);
                }
                if let Some(field) = fields.last_mut()
                    && (*quoted || !part.is_empty())
                {
                    field.get_or_insert_default().push_str(part);
                }
            }
        }
        let fields = fields.into_iter().flatten();
        fields.flat_map(|field| if globs { file_tools::glob(field, &self.io) } else { vec![field] }).collect()
    }
}

/// Parts arguments into the letters of their leading `-xyz` options, and the rest.
pub(crate) fn split_flags<'a>(args: &'a [&'a str]) -> (String, &'a [&'a str]) {
    let count = args.iter().take_while(|arg| arg.len() > 1 && arg.starts_with('-') && **arg != "--").count();
    let letters = args[..count].iter().map(|arg| &arg[1..]).collect();
    (letters, args[count..].strip_prefix(&["--"]).unwrap_or(&args[count..]))
}
