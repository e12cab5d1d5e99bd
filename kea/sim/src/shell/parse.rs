//! The grammar of the phone's shell: POSIX `sh` without functions, `case` and here-documents.

const MAX_DEPTH: usize = 40;

#[derive(Clone, Debug)]
pub(super) enum Piece {
    Text(String),
    Variable(String),
    Output(Script),
}

/// Its pieces, and whether each was quoted.
pub(super) type Word = Vec<(Piece, bool)>;
pub(super) type Script = Vec<Job>;

#[derive(Clone, Debug)]
pub(super) struct Job {
    /// Each runs after a success (`&&`), a failure (`||`), or always.
    pub pipelines: Vec<(Option<bool>, Pipeline)>,
    pub background: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Pipeline {
    pub negated: bool,
    pub commands: Vec<Command>,
}

#[derive(Clone, Debug)]
pub(super) struct Command {
    pub body: Body,
    pub redirects: Vec<Redirect>,
}

#[derive(Clone, Debug)]
pub(super) enum Body {
    Simple(Vec<Word>),
    Group(Script),
    Subshell(Script),
    If(Vec<(Script, Script)>, Script),
    /// It loops while the condition's success equals the flag.
    While(bool, Script, Script),
    For(String, Vec<Word>, Script),
}

#[derive(Clone, Debug)]
pub(super) struct Redirect {
    pub descriptor: u8,
    pub operator: &'static str,
    pub target: Word,
}

#[derive(Debug)]
pub(super) enum Error {
    /// More lines could complete it.
    Unfinished(&'static str),
    Unexpected(String),
}

type Parsed<T> = Result<T, Error>;

pub(super) fn parse(text: &str) -> Parsed<Script> {
    let mut parser = Parser { rest: text, depth: 0 };
    let script = parser.script()?;
    if parser.rest.is_empty() { Ok(script) } else { Err(parser.unexpected()) }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

fn ends_word(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>')
}

pub(super) fn is_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl<'a> Parser<'a> {
    fn unexpected(&self) -> Error {
        match self.rest.chars().next() {
            None => Error::Unfinished("syntax error: unexpected EOF"),
            Some(c) if ends_word(c) => Error::Unexpected(c.into()),
            Some(_) => Error::Unexpected(self.peek_word().into()),
        }
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn next_char(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.take(c.len_utf8());
        Some(c)
    }

    fn skip_blanks(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.rest.starts_with('#') {
            self.take(self.rest.find('\n').unwrap_or(self.rest.len()));
        }
    }

    fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.skip_blanks();
        }
    }

    fn peek_word(&self) -> &'a str {
        &self.rest[..self.rest.find(ends_word).unwrap_or(self.rest.len())]
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.peek_word() == keyword && self.eat(keyword)
    }

    /// A script, and the keyword or bracket that must end it.
    fn script_until(&mut self, end: &str) -> Parsed<Script> {
        let script = self.script()?;
        if self.eat(end) { Ok(script) } else { Err(self.unexpected()) }
    }

    fn script(&mut self) -> Parsed<Script> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(self.unexpected());
        }
        let mut jobs = Vec::new();
        loop {
            self.skip_lines();
            let closes = matches!(self.peek_word(), "then" | "elif" | "else" | "fi" | "do" | "done" | "}");
            if closes || self.rest.is_empty() || self.rest.starts_with(')') {
                self.depth -= 1;
                return Ok(jobs);
            }
            let mut pipelines = vec![(None, self.pipeline()?)];
            while let Some(after) = self.eat("&&").then_some(true).or_else(|| self.eat("||").then_some(false))
            {
                self.skip_lines();
                pipelines.push((Some(after), self.pipeline()?));
            }
            let background = self.eat("&");
            if !background && !self.eat(";") && self.rest.starts_with('(') {
                return Err(self.unexpected());
            }
            jobs.push(Job { pipelines, background });
        }
    }

    fn pipeline(&mut self) -> Parsed<Pipeline> {
        let negated = self.keyword("!");
        let mut commands = vec![self.command()?];
        while !self.rest.starts_with("||") && self.eat("|") {
            self.skip_lines();
            commands.push(self.command()?);
        }
        Ok(Pipeline { negated, commands })
    }

    fn compound(&mut self) -> Parsed<Option<Body>> {
        let looping =
            self.keyword("while").then_some(true).or_else(|| self.keyword("until").then_some(false));
        Ok(Some(if let Some(wanted) = looping {
            Body::While(wanted, self.script_until("do")?, self.script_until("done")?)
        } else if self.eat("(") {
            Body::Subshell(self.script_until(")")?)
        } else if self.keyword("{") {
            Body::Group(self.script_until("}")?)
        } else if self.keyword("if") {
            let mut branches = vec![(self.script_until("then")?, self.script()?)];
            while self.keyword("elif") {
                branches.push((self.script_until("then")?, self.script()?));
            }
            self.keyword("else");
            Body::If(branches, self.script_until("fi")?)
        } else if self.keyword("for") {
            self.skip_blanks();
            let name = self.take(self.peek_word().len()).to_owned();
            self.keyword("in");
            let mut words = Vec::new();
            while let Some(word) = self.word()? {
                words.push(word);
            }
            self.eat(";");
            self.script_until("do")?;
            Body::For(name, words, self.script_until("done")?)
        } else {
            return Ok(None);
        }))
    }

    fn command(&mut self) -> Parsed<Command> {
        let compound = self.compound()?;
        let (mut words, mut redirects) = (Vec::new(), Vec::new());
        loop {
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if compound.is_none()
                && let Some(word) = self.word()?
            {
                words.push(word);
            } else if compound.is_none() && words.is_empty() && redirects.is_empty() {
                return Err(self.unexpected());
            } else {
                return Ok(Command { body: compound.unwrap_or(Body::Simple(words)), redirects });
            }
        }
    }

    fn redirect(&mut self) -> Parsed<Option<Redirect>> {
        self.skip_blanks();
        let digit = self.rest.bytes().next().filter(u8::is_ascii_digit);
        let after = &self.rest[usize::from(digit.is_some())..];
        let Some(operator) = [">&", ">>", "&>", ">", "<"].into_iter().find(|op| after.starts_with(op)) else {
            return Ok(None);
        };
        self.rest = &after[operator.len()..];
        let descriptor = digit.map_or(u8::from(operator != "<"), |digit| digit - b'0');
        let target = self.word()?.ok_or_else(|| self.unexpected())?;
        Ok(Some(Redirect { descriptor, operator, target }))
    }

    fn word(&mut self) -> Parsed<Option<Word>> {
        self.skip_blanks();
        let (mut word, mut quoted) = (Word::new(), false);
        let push = |word: &mut Word, text: &str, quoted: bool| match word.last_mut() {
            Some((Piece::Text(last), was)) if *was == quoted => last.push_str(text),
            _ => word.push((Piece::Text(text.into()), quoted)),
        };
        while quoted || self.rest.starts_with(|c| !ends_word(c)) {
            match self.next_char().ok_or(Error::Unfinished("no closing quote"))? {
                '"' => {
                    quoted = !quoted;
                    push(&mut word, "", true);
                }
                '\'' if !quoted => {
                    let end = self.rest.find('\'').ok_or(Error::Unfinished("no closing quote"))?;
                    push(&mut word, &self.take(end + 1)[..end], true);
                }
                '\\' if !quoted || self.rest.starts_with(['$', '`', '"', '\\', '\n']) => {
                    if let Some(c) = self.next_char().filter(|c| *c != '\n') {
                        push(&mut word, c.encode_utf8(&mut [0; 4]), true);
                    }
                }
                '`' => {
                    let end = self.rest.find('`').ok_or(Error::Unfinished("no closing quote"))?;
                    word.push((Piece::Output(parse(&self.take(end + 1)[..end])?), quoted));
                }
                '$' => match self.expansion()? {
                    Some(piece) => word.push((piece, quoted)),
                    None => push(&mut word, "$", quoted),
                },
                c => push(&mut word, c.encode_utf8(&mut [0; 4]), quoted),
            }
        }
        Ok(Some(word).filter(|word| !word.is_empty()))
    }

    /// What follows a `$`.
    fn expansion(&mut self) -> Parsed<Option<Piece>> {
        if self.eat("(") {
            return Ok(Some(Piece::Output(self.script_until(")")?)));
        }
        let name = if self.eat("{") {
            let end = self.rest.find('}').ok_or(Error::Unfinished("syntax error: missing }"))?;
            &self.take(end + 1)[..end]
        } else if self.rest.starts_with(|c: char| c.is_ascii_digit() || "?$!#@*".contains(c)) {
            self.take(1)
        } else {
            self.take(self.rest.find(|c| !is_name(c)).unwrap_or(self.rest.len()))
        };
        Ok((!name.is_empty()).then(|| Piece::Variable(name.into())))
    }
}
