//! Secrets that come in by every way, and are looked for in the terminal and in every file of the run.

use std::fs;

use kea_sim::{Crash, Effects, Event, Manifest, Page, Simulator, Spec, Widget};
use kea_support::program::{Ended, Project, files_under};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

crate::cases!(
    no_planted_secret_is_in_any_output_and_its_failures_replay,
    a_short_password_spoils_no_word_and_no_name,
    screenshots_do_not_depend_on_the_secret,
);

const SEED: &str = "TEST_SECRETS";
const WIDTH: u32 = 320;

/// One secret for each way in.
#[derive(Clone)]
struct Planted {
    /// Typed into a password field by the initializer.
    password: String,
    /// Marked by the initializer, and shown whole, cut and wrapped.
    token: String,
    /// Shown and logged from the start, and marked only by a later check.
    late: String,
    /// Also in the `texts` setting.
    given: String,
}

impl Planted {
    /// Every secret of one kind has the same length, and so takes the same room on screen.
    fn of(seed: u64) -> Self {
        let mut rng = StdRng::seed_from_u64(seed);
        let plain: Vec<char> = ('a'..='z').chain('A'..='Z').chain('0'..='9').collect();
        let mut text = |length: usize, others: &str| -> String {
            let others: Vec<char> = others.chars().collect();
            let letter = |at: usize| {
                let is_other = at % 7 == 6 && at + 1 < length && rng.random_bool(0.9);
                *if is_other { &others } else { &plain }.choose(&mut rng).unwrap()
            };
            (0..length).map(letter).collect()
        };
        let awkward = "@ /&\"'\\<>%+=é";
        Self {
            password: text(34, awkward),
            token: text(190, "-_."),
            late: text(27, awkward),
            given: text(13, "-"),
        }
    }

    fn of_this_run() -> Self {
        Self::of(std::env::var(SEED).unwrap().parse().unwrap())
    }

    /// Each run of letters that no escape alters, and that no output holds by chance.
    fn telltales(&self) -> Vec<String> {
        let secrets = [&self.password, &self.token, &self.late, &self.given];
        let runs =
            secrets.into_iter().flat_map(|it| it.split(|letter: char| !letter.is_ascii_alphanumeric()));
        runs.filter(|run| run.len() >= 6).map(str::to_owned).collect()
    }
}

fn spellings(secret: &str) -> String {
    let escaped = |escape: fn(char) -> String| -> String {
        secret.chars().map(|it| if it.is_ascii_alphanumeric() { it.into() } else { escape(it) }).collect()
    };
    let url = escaped(|it| it.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect());
    let java = escaped(|it| format!("\\u{:04x}", it as u32));
    let xml = escaped(|it| format!("&#{};", it as u32));
    let (json, shell) = (serde_json::json!({"sent": secret}), kea::probe::quote(secret));
    format!("{secret} ?q={} {java} {xml} {json} {:?} {shell}", url.replace("%20", "+"), json.to_string())
}

#[derive(Clone)]
struct Vault {
    planted: Planted,
    typed: String,
    page: &'static str,
}

impl kea_sim::App for Vault {
    fn manifest(&self) -> Manifest {
        Manifest::new("org.example.vault", "Vault")
    }

    fn view(&self) -> Page {
        let Planted { token, late, .. } = &self.planted;
        let content = match self.page {
            "login" => vec![
                Widget::field(&self.typed).id("password").password(),
                Widget::button("Enter").id("enter"),
            ],
            "home" => vec![
                Widget::heading(format!("Latest test of {}…", &token[..45])),
                Widget::button(format!("Session {late}")).tag("session"),
                Widget::button(&token[..60]).tag("token"),
                Widget::field(&self.typed).id("search"),
            ],
            "session" => {
                vec![Widget::heading(format!("Session {late}")), Widget::button("Break").id("break")]
            }
            _ => vec![
                Widget::text(&token[..184]).id("first"),
                Widget::text(&token[184..]).id("rest"),
                Widget::button("Close").id("close"),
            ],
        };
        Page::new(".MainActivity", Widget::column(content)).portrait_only()
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        match event {
            Event::Launch => effects.log(spellings(&self.planted.late)),
            Event::Text { text, .. } => self.typed = text.into(),
            Event::Click { id: "enter", .. } => {
                effects.log(spellings(&std::mem::take(&mut self.typed)));
                self.page = "home";
            }
            Event::Click { id: "session", .. } => self.page = "session",
            Event::Click { id: "token", .. } => self.page = "token",
            Event::Click { id: "break", .. } => effects
                .crash(Crash::java("java.lang.IllegalStateException", spellings(&self.planted.password))),
            Event::Back | Event::Click { id: "close", .. } => self.page = "home",
            _ => {}
        }
    }
}

mod vault {
    use kea::prelude::*;

    use super::{Planted, spellings};

    #[kea::initializer]
    fn log_in(app: &App) {
        let Planted { password, token, given, .. } = Planted::of_this_run();
        drop([token, given].map(secret));
        app.find(id("password")).set_text(password);
        app.find(id("enter")).click();
    }

    #[kea::property(when = |s| s.has(id("first")))]
    fn quotes_them_all(app: &App) -> Result<(), String> {
        let Planted { password, token, late, .. } = Planted::of_this_run();
        secret(late.clone());
        app.note(spellings(&password));
        app.pick([format!("{:150}{token}", "")]);
        app.shell(format!("echo {}", kea::probe::quote(&late)));
        std::thread::spawn(move || panic!("{password:?}")).join().ok();
        let screen = app.screen();
        app.find(id("close")).click();
        Err(format!("{} {screen:?}", spellings(&late)))
    }
}

mod short_password {
    use kea::prelude::*;

    #[kea::initializer]
    fn log_in(app: &App) {
        app.find(id("password")).set_text("test");
        app.find(id("enter")).click();
    }

    #[kea::invariant]
    fn test_is_not_shown(s: &Screen) {
        assert!(!s.has(id("break")), "Latest attests: test");
    }
}

mod just_looking {
    use kea::prelude::*;

    #[kea::initializer]
    fn hide_them(_: &App) {
        let super::Planted { token, late, .. } = super::Planted::of_this_run();
        drop([token, late].map(secret));
    }

    #[kea::property(when = |s| s.has(id("password")))]
    fn fails_at_home(app: &App) {
        app.find(id("password")).set_text(super::Planted::of_this_run().password);
        app.find(id("enter")).click();
        app.expect(id("search")).to_be_gone();
    }
}

fn run(project: &Project, suite: &str, seed: u64, arguments: &str) -> Ended {
    let vault = Vault { planted: Planted::of(seed), typed: String::new(), page: "login" };
    let phone = Simulator::start(&Spec::default().size(WIDTH, WIDTH * 3).with_app(vault)).unwrap();
    let variables =
        [(SEED, &*seed.to_string()), ("KEA_WEIGHTS", "rotate=0,background=0,restart=0,check=0.8")];
    project.start_through(phone.server_addr().port(), &phone, suite, arguments, &variables).wait()
}

fn no_planted_secret_is_in_any_output_and_its_failures_replay() {
    let images = regex::Regex::new("base64,[^\"]*").unwrap();
    for (seed, policy) in [(1, "adaptive"), (2, "random"), (3, "adaptive")] {
        let (project, planted) = (Project::new(), Planted::of(seed));
        let url =
            format!("http://ada:{}@127.0.0.1:1/v1?key=sk{}", &planted.token[..6], &planted.token[7..13]);
        let flags =
            format!("-p {policy} --seed {seed} --texts {} --llm-url {url} -debug -utg", planted.given);
        let ended = run(&project, "vault", seed, &format!("{flags} --count 60"));
        ended.exits(101).says("a thread panicked");
        assert_eq!(["quotes_them_all", "no_crash"].map(|it| &ended.failure(it)["reproduced"]), [3, 3]);
        assert!(
            fs::read_to_string(project.path("output/latest/device.log")).unwrap().contains("?q=<secret>")
        );

        let files = [files_under(&project.path("output")), project.saved()].concat();
        let texts = files
            .iter()
            .filter_map(|file| Some((file.display().to_string(), fs::read_to_string(file).ok()?)));
        // The terminal cannot take back what it showed before it was secret.
        let terminal = format!("{}{}", ended.stdout, ended.stderr.split_once("a thread panicked").unwrap().1);
        for (place, text) in texts.chain([("the terminal".to_owned(), terminal)]) {
            let text = images.replace_all(&text, "");
            for telltale in planted.telltales() {
                let line = text.lines().find(|line| line.contains(&telltale));
                assert_eq!(line, None, "seed {seed}: {telltale} is in {place}");
            }
        }
        let early = planted.telltales().into_iter().filter(|it| !planted.late.contains(it));
        assert_eq!(early.into_iter().find(|it| ended.stderr.contains(it)), None, "{}", ended.stderr);

        let again = run(&project, "vault", seed, &format!("{flags} --count 0"));
        let outcomes: Vec<_> =
            again.result["saved"].as_array().unwrap().iter().map(|it| &it["outcome"]).collect();
        assert_eq!(outcomes, ["failed", "failed"], "{}", again.output());
    }
}

fn a_short_password_spoils_no_word_and_no_name() {
    let project = Project::new();
    let ended = run(&project, "short_password", 1, "-p adaptive --count 40");
    let failure = ended.exits(101).says(" cargo test").failure("short_password::test_is_not_shown");
    assert_eq!(failure["message"], "Latest attests: <secret:initializer 1>");
    ended.says("fn to_test_is_not_shown");
    let saved = fs::read_to_string(project.path(failure["file"].as_str().unwrap())).unwrap();
    assert!(saved.contains("\"Latest attests: <secret:initializer 1>\""), "{saved}");
}

/// Screenshots are named after their content, so runs with other secrets leave the same names only if none shows.
fn screenshots_do_not_depend_on_the_secret() {
    for agent in ["on", "off"] {
        let names = [1, 2].map(|seed| {
            let project = Project::new();
            run(&project, "just_looking", seed, &format!("--count 1 --agent {agent}")).exits(101);
            let files = files_under(&project.path("output/latest/screenshots"));
            files
                .iter()
                .map(|it| it.file_name().unwrap().to_owned())
                .collect::<std::collections::BTreeSet<_>>()
        });
        assert!(names[0].len() >= 2, "{names:?}");
        assert_eq!(names[0], names[1]);
    }
}
