//! `cargo kea probe`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};

use serde_json::{Value, json};

fn start(args: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-kea"));
    command.args(["kea", "probe"]).args(args);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Sends all the requests, and then reads all the replies.
fn converse(args: &[&str], requests: &str) -> (Vec<Value>, Output) {
    let mut child = start(args);
    child.stdin.take().unwrap().write_all(requests.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect(), output)
}

#[test]
fn pieces_and_the_status_are_json_lines() {
    let args = ["--separator", r"\n", "--pattern", r"(?P<ms>\d+) ms", "cat; exit 3"];
    let (replies, output) = converse(&args, "\u{feff}{\"input\": \"noise\\ntook 12 ms\\n\"}\r\n\r\n");
    assert_eq!(
        replies,
        [json!({"output": "took 12 ms", "stream": "stdout", "matched_ms": "12"}), json!({"status": 3})]
    );
    assert!(output.status.success());
}

#[test]
fn a_bad_request_is_named_and_later_ones_are_obeyed() {
    let (replies, output) = converse(&["sleep", "600"], "hello\n{\"signal\": 999}\n{\"signal\": 15}\n");
    assert_eq!((replies, output.status.code()), (vec![json!({"status": 143})], Some(2)));
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("line 1") && said.contains("no signal 999"), "{said}");
}

#[test]
fn an_overlong_request_is_refused_whole_and_the_next_is_obeyed() {
    let requests = format!("{{\"input\": \"{}\"}}\n{{\"input\": \"short\\n\"}}\n", "x".repeat(17 << 20));
    let (replies, output) = converse(&["--separator", "\n", "cat"], &requests);
    assert_eq!(replies, [json!({"output": "short", "stream": "stdout"}), json!({"status": 0})]);
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("line 1 of stdin: it is over 16 MiB") && said.lines().count() == 1, "{said}");
    assert_eq!(output.status.code(), Some(2));
}

#[test]
fn a_bad_option_starts_nothing() {
    for option in [["--pattern", "(open"], ["--encoding", "klingon"]] {
        let (replies, output) = converse(&[option[0], option[1], "echo started"], "");
        assert_eq!((replies.len(), output.status.code()), (0, Some(2)));
        assert!(String::from_utf8(output.stderr).unwrap().contains(option[1]));
    }
}

#[test]
fn a_peer_may_write_much_before_it_reads() {
    let line = format!("{}\n", json!({"input": "x".repeat(999) + "\n"}));
    let (replies, _) = converse(&["--separator", "\n", "cat"], &line.repeat(3000));
    assert_eq!(replies.len(), 3001);
}

#[test]
fn the_command_does_not_outlive_a_terminated_probe() {
    let mut child = start(&["--separator", "\n", "trap '' HUP; echo $$; exec sleep 600"]);
    let first = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let pid = serde_json::from_str::<Value>(&first).unwrap()["output"].as_str().unwrap().to_owned();
    let kill =
        |args: String| Command::new("sh").args(["-c", &format!("kill {args}")]).output().unwrap().status;
    assert!(kill(child.id().to_string()).success());
    assert_eq!(child.wait().unwrap().code(), Some(143));
    assert!(!kill(format!("-0 {pid}")).success());
}
