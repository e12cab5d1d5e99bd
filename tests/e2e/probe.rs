//! The exec probe, conversing with real programs.

use std::process::Command;
use std::time::{Duration, Instant};

use kea::probe::{AsyncProbe, Error, Notification, Options, Probe, Stream, quote, run};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

/// Reached only by a test that fails.
const LONG: Duration = Duration::from_secs(60);

fn lines() -> Options {
    Options::new().separator("\n")
}

fn start(options: Options, command: &str, patterns: &[&str]) -> Probe {
    let mut probe = Probe::new(options).unwrap();
    probe.start(command, patterns).unwrap();
    probe
}

fn next(probe: &mut Probe) -> Notification {
    probe.receive_within(LONG).unwrap().expect("a notification")
}

fn piece(probe: &mut Probe) -> String {
    match next(probe) {
        Notification::Output(output) => output.output().to_owned(),
        other => panic!("expected output, got {other:?}"),
    }
}

/// The remaining pieces, and the status.
fn rest(probe: &mut Probe) -> (Vec<String>, i32) {
    let mut pieces = Vec::new();
    loop {
        match next(probe) {
            Notification::Output(output) => pieces.push(output.output().to_owned()),
            Notification::Status(status) => return (pieces, status),
            other => panic!("unknown notification {other:?}"),
        }
    }
}

#[track_caller]
fn assert_rest(probe: &mut Probe, pieces: &[&str], status: i32) {
    assert_eq!(rest(probe), (pieces.iter().map(|&piece| piece.to_owned()).collect(), status));
}

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < LONG, "never true: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// An orphan stays a zombie where nothing reaps it, as in many containers.
fn is_running(pid: &str) -> bool {
    match std::fs::read_to_string(format!("/proc/{pid}/stat")) {
        Ok(stat) => !stat.contains(") Z "),
        Err(_) => {
            Command::new("sh").args(["-c", &format!("kill -0 {pid}")]).output().unwrap().status.success()
        }
    }
}

#[test]
fn an_interactive_shell_prompts_and_does_not_echo() {
    let mut probe = start(Options::new().timeout(Duration::from_millis(20)), "ENV= PS1='ready> ' sh", &[]);
    assert_eq!(piece(&mut probe), "ready> ");
    probe.input("echo $((6 * ").unwrap();
    probe.input("7))\n").unwrap();
    assert_eq!(probe.expect("ready> ", LONG).unwrap().output(), "42\nready> ");
    probe.input("exit 3\n").unwrap();
    assert_eq!(rest(&mut probe).1, 3);
}

#[test]
#[ignore = "needs Python"]
fn python_answers_at_its_prompt_and_ends_at_end_of_file() {
    let mut probe = Probe::spawn("python3 -I -q -i").unwrap();
    probe.expect(">>> ", LONG).unwrap();
    probe.input("2 ** 70\n").unwrap();
    assert_eq!(probe.expect(">>> ", LONG).unwrap().output(), "1180591620717411303424\n>>> ");
    probe.input("import getpass; len(getpass.getpass())\n").unwrap();
    probe.expect("Password: ", LONG).unwrap();
    probe.input("hunter2\n").unwrap();
    assert_eq!(probe.expect(">>> ", LONG).unwrap().output(), "\n7\n>>> ");
    probe.close_input().unwrap();
    assert_eq!(rest(&mut probe).1, 0);
}

#[test]
fn a_stdio_program_answers_each_line_without_flushing() {
    // On a pipe, `tr` would hold its output until the buffer filled.
    let mut probe = start(lines(), "tr a-z A-Z", &[]);
    for (line, answer) in [("one\n", "ONE"), ("two\n", "TWO")] {
        probe.input(line).unwrap();
        assert_eq!(piece(&mut probe), answer);
    }
    probe.input("\u{4}").unwrap();
    assert_rest(&mut probe, &[], 0);
}

#[test]
fn a_password_prompt_reads_the_terminal_and_echo_stays_off_after_it() {
    let script = r#"stty -echo; printf 'Password: ' >/dev/tty; read secret </dev/tty; stty echo
        printf 'Name: '; read name; echo "${#secret} ${#name}""#;
    let mut probe = Probe::spawn(script).unwrap();
    probe.expect("Password: ", LONG).unwrap();
    probe.input("hunter2\n").unwrap();
    assert_eq!(probe.expect("Name: ", LONG).unwrap().output(), "Name: ");
    probe.input("Ada\n").unwrap();
    assert_eq!(probe.finish(LONG).unwrap().output, "7 3\n");
}

#[test]
fn a_trapped_signal_is_handled_and_another_gives_a_shell_status() {
    let mut probe = start(lines(), "trap 'echo caught' INT; echo ready; while :; do sleep 0.05; done", &[]);
    assert_eq!(piece(&mut probe), "ready");
    probe.signal(2).unwrap();
    assert_eq!(piece(&mut probe), "caught");
    probe.signal(9).unwrap();
    assert_rest(&mut probe, &[], 137);
}

#[test]
fn a_program_that_handles_a_signal_decides_its_own_status() {
    let script =
        quote("trap 'sleep 0.1; echo $WORD; exit 6' INT TERM; echo ready; while :; do sleep 0.05; done");
    for signal in [2, 15] {
        let mut probe = start(lines(), &format!("cd / && WORD=bye sh -c {script} 2>&1"), &["bye"]);
        probe.expect("ready", LONG).unwrap();
        probe.signal(signal).unwrap();
        assert_rest(&mut probe, &["bye"], 6);
    }
}

#[test]
fn signals_reach_the_whole_group_and_a_foreground_job() {
    let child = quote("trap 'echo child caught; exit' TERM; echo ready; while :; do sleep 0.05; done");
    let mut probe = start(lines(), &format!("trap : TERM; sh -c {child}; echo done"), &["^child|done"]);
    probe.expect("ready", LONG).unwrap();
    probe.signal(15).unwrap();
    assert_rest(&mut probe, &["child caught", "done"], 0);

    probe.start("sh -i", &[]).unwrap();
    probe.input(&format!("sh -c {child}\n")).unwrap();
    probe.expect("ready$", LONG).unwrap();
    probe.signal(15).unwrap();
    probe.expect("child caught$", LONG).unwrap();
}

#[test]
fn a_grandchild_neither_delays_the_status_nor_outlives_it() {
    for grandchild in ["sleep 600", "yes"] {
        let mut probe =
            start(lines(), &format!("trap '' HUP; {grandchild} & echo \"pid $!\"; exit 4"), &["pid"]);
        let (pieces, status) = rest(&mut probe);
        assert_eq!(status, 4);
        eventually("the grandchild is gone", || !is_running(pieces[0].rsplit(' ').next().unwrap()));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn dropping_leaves_no_process_and_no_descriptor() {
    let mut probe = Probe::spawn("sh -i").unwrap();
    probe.input("trap '' HUP TERM; sleep 600 & echo \"ids $$ $!.\"; sleep 600\n").unwrap();
    let ids = probe.expect(r"ids (?P<shell>\d+) (?P<job>\d+)\.", LONG).unwrap();
    // More than the terminal takes, so that the writing thread has to be stopped as well.
    probe.input(&"x".repeat(1 << 20)).unwrap();
    let (shell, job) = (ids.matched("shell").unwrap(), ids.matched("job").unwrap());
    // Held open so that no other test is given this terminal. It vanishes when its master is closed.
    let name = std::fs::read_link(format!("/proc/{shell}/fd/0")).unwrap();
    let _held = std::fs::File::open(&name).unwrap();
    let holders = || {
        let links = std::fs::read_dir("/proc/self/fd").unwrap().flat_map(|fd| std::fs::read_link(fd?.path()));
        links.filter(|link| link.to_string_lossy().split(' ').next() == name.to_str()).count()
    };
    assert_eq!(holders(), 2);

    drop(probe);
    eventually("all are gone", || !is_running(shell) && !is_running(job) && !name.exists());
    assert_eq!(holders(), 1);
}

#[test]
fn gbk_and_latin_1_work_in_both_directions() {
    for (encoding, printed, text, hex) in
        [("gbk", r"\326\320\316\304", "中文", "d6d0cec4"), ("latin-1", r"caf\351", "café", "636166e9")]
    {
        let command = format!("printf '{printed}\\n'; od -An -tx1 -N4 | tr -d ' '");
        let mut probe = start(lines().encoding(encoding), &command, &[]);
        assert_eq!(piece(&mut probe), text);
        let error = probe.input("ok 😀").unwrap_err();
        assert!(matches!(error, Error::Unencodable { character: '😀', .. }), "{error}");
        probe.input(text).unwrap();
        assert_eq!(piece(&mut probe), hex);
    }
}

#[test]
fn patterns_choose_pieces_once_and_name_their_groups() {
    let patterns = [r"^took (?P<ms>\d+)", "ms$"];
    let mut probe = start(lines(), r"printf 'noise\ntook 12 ms\r\nmore noise\n3 ms'", &patterns);
    let json: Vec<_> = (0..3).map(|_| serde_json::to_string(&next(&mut probe)).unwrap()).collect();
    let took = r#"{"output":"took 12 ms","stream":"stdout","matched_ms":"12"}"#;
    assert_eq!(json, [took, r#"{"output":"3 ms","stream":"stdout"}"#, r#"{"status":0}"#]);
}

#[test]
fn a_piece_waits_for_its_separator_however_long_output_pauses() {
    let options = Options::new().separator("<>").timeout(Duration::from_millis(1));
    let mut probe =
        start(options, r"printf 'a<>b\344\270'; read _; printf '\255<'; read _; printf '>c'", &[]);
    assert_eq!(piece(&mut probe), "a");
    for _ in 0..2 {
        assert_eq!(probe.receive_within(Duration::from_millis(50)).unwrap(), None);
        probe.input("\n").unwrap();
    }
    assert_rest(&mut probe, &["b中", "c"], 0);
}

#[test]
fn output_that_never_pauses_is_notified_in_bounded_pieces() {
    let mut probe = start(Options::new().timeout(LONG), "yes", &[]);
    assert!((1..=64 << 10).contains(&piece(&mut probe).len()));
    let mut probe = start(Options::new(), "while :; do printf .; sleep 0.1; done", &[]);
    assert!(piece(&mut probe).starts_with('.'));
}

#[test]
fn stderr_is_within_stdout_unless_kept_separate() {
    let command = "echo out; echo err >&2";
    assert_rest(&mut start(lines(), command, &[]), &["out", "err"], 0);
    let mut probe = start(lines().separate_stderr(true), &format!("{command}; read _"), &["err"]);
    let Notification::Output(output) = next(&mut probe) else { panic!("expected output") };
    assert_eq!((output.output(), output.stream()), ("err", Stream::Stderr));
}

#[test]
fn a_large_input_passes_unchanged_through_a_program_that_prints() {
    // One line far over the terminal's own limit, with every key that it would otherwise act on.
    let text = "中\r\u{3}\u{4}\u{11}\u{13}\u{15}\u{1a}\u{7f}\0x".repeat(100_000);
    let mut probe = Probe::spawn("sleep 0.1; cat").unwrap();
    probe.input(&text).unwrap();
    probe.input("end").unwrap();
    probe.close_input().unwrap();
    let finished = probe.finish(LONG).unwrap();
    assert!(finished.output == text + "end", "{} bytes came back", finished.output.len());
}

#[test]
fn a_slow_reader_holds_the_program_back() {
    let folder = tempfile::tempdir().unwrap();
    let done = folder.path().join("done");
    let mut probe = start(lines(), &format!("seq 100000; touch {}", quote(done.to_str().unwrap())), &[]);
    assert_eq!(piece(&mut probe), "1");
    std::thread::sleep(Duration::from_millis(300));
    assert!(!done.exists());
    let (pieces, _) = rest(&mut probe);
    assert!(pieces.iter().map(|piece| piece.parse::<u32>().unwrap()).eq(2..=100_000));
    assert!(done.exists());
}

#[test]
fn one_command_runs_at_a_time_and_misuse_is_an_error() {
    let says = |result: Result<(), Error>, words: &str| {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    };
    for encoding in ["klingon", "utf-16"] {
        says(Probe::new(Options::new().encoding(encoding)).map(drop), encoding);
    }
    let mut probe = Probe::new(lines()).unwrap();
    says(probe.input("x"), "no command is running");
    says(probe.start("true", &["(open"]), "`(open`");
    says(probe.start("echo \0", &[]), "nul byte");
    probe.start("read _", &[]).unwrap();
    says(probe.start("true", &[]), "still running");
    says(probe.signal(999), "no signal 999");
    probe.input("\n").unwrap();
    assert_rest(&mut probe, &[], 0);
    says(probe.input("x"), "it has ended");
    says(probe.signal(2), "it has ended");
    says(probe.receive().map(drop), "it has ended");
    probe.start("no-such-program-anywhere", &[]).unwrap();
    assert_eq!(rest(&mut probe).1, 127);
}

#[test]
fn a_failed_expectation_shows_what_arrived() {
    let mut probe = start(lines(), r"printf 'ready\nwrong\nLogin: '; read _; exit 5", &[]);
    probe.expect("ready", LONG).unwrap();
    let message = probe.expect("right", Duration::from_millis(100)).unwrap_err().to_string();
    assert!(message.contains("`right`") && message.contains(r#""wrong\nLogin: ""#), "{message}");
    probe.input("\n").unwrap();
    let error = probe.expect("right", LONG).unwrap_err();
    assert!(
        matches!(&error, Error::Ended { status: 5, arrived, .. } if arrived.contains("Login")),
        "{error}"
    );

    let error = Probe::spawn("yes").unwrap().expect("no", Duration::from_millis(100)).unwrap_err();
    assert!(matches!(error, Error::Timeout { .. }), "{error}");
}

#[test]
fn a_host_program_gets_no_input_and_has_a_deadline() {
    let finished = run("cat; echo out; echo err >&2; exit 7", LONG).unwrap();
    assert_eq!((finished.output.as_str(), finished.status), ("out\nerr\n", 7));
    let message = run("sleep 600", Duration::from_millis(50)).unwrap_err().to_string();
    assert!(message.contains("`sleep 600` to end"), "{message}");
}

#[test]
fn async_probes_share_a_thread_and_one_that_floods_starves_none() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async {
        let flood = tokio::spawn(async {
            let mut probe = AsyncProbe::new(lines()).unwrap();
            probe.start("cat /dev/zero", &["never"]).unwrap();
            probe.receive().await
        });
        let mut probe = AsyncProbe::new(lines()).unwrap();
        probe.start("cat", &[]).unwrap();
        probe.input("hello\n").unwrap();
        assert_eq!(probe.expect("^h", LONG).await.unwrap().output(), "hello");
        assert!(!flood.is_finished());
    });
}

#[test]
fn any_text_survives_quoting_through_a_real_shell() {
    let awkward =
        ["'", "\"", "\\", "$x", "$(echo)", "`", "~", "*", "!", "#", "=", "-n", "{a,b}", "\n", " ", "中"];
    for seed in 0..10 {
        let mut rng = StdRng::seed_from_u64(seed);
        let mut word = || -> String {
            let length = rng.random_range(0..6);
            let part = |_| match rng.random_range(0..5) {
                0 => rng.random_range('\u{1}'..=char::MAX).to_string(),
                1 | 2 => rng.random_range('\u{1}'..='\u{7f}').to_string(),
                _ => (*awkward.choose(&mut rng).unwrap()).to_owned(),
            };
            (0..length).map(part).collect()
        };
        let words: Vec<_> = (0..300).map(|_| word()).collect();
        let command =
            format!(r"printf '%s\0' {}", words.iter().map(|word| quote(word) + " ").collect::<String>());
        // Twice over too, as a command for a device's shell is.
        for command in [format!("sh -c {}", quote(&command)), command] {
            let output = run(&command, LONG).unwrap().output;
            assert_eq!(output.split_terminator('\0').collect::<Vec<_>>(), words, "seed {seed}");
        }
    }
}
