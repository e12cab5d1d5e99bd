//! The `llm` policy, against a chat server of the test's own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use kea_sim::{Effects, Event, Manifest, Page, Simulator, Spec, Widget};
use kea_support::program::{Ended, Project, files_under};
use serde_json::{Value, json};

crate::cases!(
    a_model_gets_past_a_form_and_no_replay_calls_it,
    no_other_policy_calls_the_model,
    calls_are_capped,
    exploring_goes_on_without_a_model_that_fails,
    the_policy_needs_an_endpoint,
);

const KEY: &str = "sk-test-4471";
const SECRET: &str = "moa-9035";

/// Lets in only those who can read.
#[derive(Clone, Default)]
struct Gate {
    answer: String,
    is_open: bool,
}

impl kea_sim::App for Gate {
    fn manifest(&self) -> Manifest {
        Manifest::new("org.example.gate", "Gate")
    }

    fn view(&self) -> Page {
        let content = match self.is_open {
            true => vec![Widget::heading("Welcome, null")],
            false => vec![
                Widget::heading("What is the capital of France?"),
                Widget::text(format!("Your session is {SECRET}")),
                Widget::field(&self.answer).id("answer").hint("Answer"),
                Widget::button("Continue").id("go"),
            ],
        };
        Page::new(".MainActivity", Widget::column(content)).portrait_only()
    }

    fn handle(&mut self, event: Event, _: &mut Effects) {
        match event {
            Event::Text { text, .. } => self.answer = text.into(),
            Event::Click { id: "go", .. } => self.is_open = self.answer == "Paris",
            _ => {}
        }
    }
}

mod behind_the_gate {
    use kea::prelude::*;

    #[kea::initializer]
    fn hide_the_session(_: &App) {
        secret(super::SECRET);
    }

    #[kea::invariant]
    fn no_raw_null(s: &Screen) {
        assert!(!s.has(text_contains(", null")));
    }
}

/// The status and the body for a question. `None` never answers.
type Reply = fn(&str) -> Option<(u16, String)>;

struct Chat {
    port: u16,
    /// Head and body.
    requests: Arc<Mutex<Vec<String>>>,
}

impl Chat {
    fn serve(reply: Reply) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let chat = Self { port: listener.local_addr().unwrap().port(), requests: Arc::default() };
        let requests = chat.requests.clone();
        std::thread::spawn(move || {
            let mut unanswered = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let (head, body) = read_request(&stream);
                requests.lock().unwrap().push(format!("{head}{body}"));
                match reply(body["messages"][1]["content"].as_str().unwrap()) {
                    Some((status, body)) => {
                        let head = format!(
                            "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}",
                            body.len()
                        );
                        write!(stream, "{head}\r\n\r\n{body}").unwrap();
                    }
                    None => unanswered.push(stream),
                }
            }
        });
        chat
    }

    fn calls(&self) -> usize {
        self.requests.lock().unwrap().len()
    }

    fn run(&self, project: &Project, arguments: &str) -> Ended {
        let gate = Simulator::start(&Spec::default().with_app(Gate::default())).unwrap();
        let arguments = format!("--llm-url http://127.0.0.1:{}/v1 --llm-model tiny {arguments}", self.port);
        project
            .start_through(
                gate.server_addr().port(),
                &gate,
                "behind_the_gate",
                &arguments,
                &[("KEA_LLM_KEY", KEY)],
            )
            .wait()
    }
}

fn read_request(stream: &TcpStream) -> (String, Value) {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        assert_ne!(reader.read_line(&mut head).unwrap(), 0);
    }
    let length =
        head.lines().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
    let body = serde_json::from_reader(reader.take(length.unwrap())).unwrap();
    (head, body)
}

fn completion(content: &str) -> Option<(u16, String)> {
    Some((200, json!({"choices": [{"message": {"role": "assistant", "content": content}}]}).to_string()))
}

fn number_of(question: &str, action: &str) -> u32 {
    question.lines().find_map(|line| line.split_once(&format!(". {action}"))?.0.parse().ok()).unwrap()
}

/// Types the answer, and taps the button if it has just done so.
fn knowing(question: &str) -> Option<(u16, String)> {
    static HAS_TYPED: Mutex<bool> = Mutex::new(false);
    let mut has_typed = HAS_TYPED.lock().unwrap();
    *has_typed ^= true;
    let advice = match *has_typed {
        true => json!({"action": number_of(question, "Type in"), "text": "Paris"}),
        false => json!({"action": number_of(question, "Tap \"Continue\"")}),
    };
    completion(&format!("Sure!\n```json\n{advice}\n```"))
}

fn pressing_back(question: &str) -> Option<(u16, String)> {
    completion(&json!({"action": number_of(question, "Press Back")}).to_string())
}

fn a_model_gets_past_a_form_and_no_replay_calls_it() {
    let (chat, project) = (Chat::serve(knowing), Project::new());
    let ended = chat.run(&project, "-p llm --count 40 --llm-max-calls 2 --debug");
    let failure = ended.exits(101).failure("no_raw_null");
    assert_eq!((&failure["shrunk_steps"], &failure["reproduced"]), (&2.into(), &3.into()));
    for request in chat.requests.lock().unwrap().iter() {
        assert!(request.starts_with("POST /v1/chat/completions ") && request.contains(r#""model":"tiny""#));
        assert!(request.contains(&format!("Bearer {KEY}")) && !request.contains(SECRET), "{request}");
    }
    let written = files_under(&project.path("output")).into_iter().map(|file| std::fs::read(file).unwrap());
    assert!(
        !(ended.output() + &String::from_utf8_lossy(&written.collect::<Vec<_>>().concat())).contains(KEY)
    );

    let unused = Chat::serve(knowing);
    unused.run(&project, &format!("-p llm --replay {}", project.saved()[0].display())).exits(101);
    assert_eq!((chat.calls(), unused.calls()), (2, 0));
}

fn no_other_policy_calls_the_model() {
    let chat = Chat::serve(pressing_back);
    chat.run(&Project::new(), "-p adaptive --count 60").exits(0);
    assert_eq!(chat.calls(), 0);
}

fn calls_are_capped() {
    let chat = Chat::serve(pressing_back);
    chat.run(&Project::new(), "-p llm --count 150 --llm-max-calls 2").exits(0).says("its 2 calls");
    assert_eq!(chat.calls(), 2);
}

fn exploring_goes_on_without_a_model_that_fails() {
    let failing: [(Reply, &str); 5] = [
        (|_| Some((429, json!({"error": {"message": "slow down"}}).to_string())), "slow down"),
        (|_| Some((200, "<html>".to_owned())), "not a chat completion"),
        (|_| completion(r#"{"action": "shell", "text": "reboot"}"#), "no offered action"),
        (|_| completion(r#"{"action": 99}"#), "no offered action"),
        (|_| None, "timeout"),
    ];
    for (reply, complaint) in failing {
        let ended =
            Chat::serve(reply).run(&Project::new(), "-p llm --count 30 --llm-max-calls 1 --check-timeout 2");
        assert_eq!(ended.exits(0).says("goes on without it").says(complaint).result["events"], 30);
    }
}

fn the_policy_needs_an_endpoint() {
    Project::new().run("notes", "-p llm").exits(2).says("llm_url");
}
