use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use tempfile::TempDir;

use super::QUIET;
use crate::device::jvm::jdk::Jdk;
use crate::device::jvm::ports::Ports;
use crate::device::jvm::runner::{Runner, Sandboxed};
use crate::device::jvm::sandbox::{Job, Sandbox};

const PORTS_SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/java/src/main/java/kea/jvm/net/Ports.java");
/// Makes the test of `kill -9` play the part of kea. Its value marks the processes of that sandbox.
const MARK_VARIABLE: &str = "SANDBOX_TEST_MARK";

/// Compiles a `main` with this body.
fn program(body: &str) -> (Sandbox, TempDir) {
    let (sandbox, folder) =
        (Sandbox::find(Jdk::find().unwrap(), QUIET).unwrap(), tempfile::tempdir().unwrap());
    let source = format!(
        "import java.nio.file.*; public class Trial {{
            static void attempt(java.util.concurrent.Callable<Object> work) {{
                try {{ System.out.println(work.call()); }} catch (Exception e) {{ System.out.println(\"refused\"); }}
            }}
            public static void main(String[] args) throws Exception {{ {body} }}
        }}"
    );
    fs::write(folder.path().join("Trial.java"), source).unwrap();
    let mut javac = Command::new(sandbox.jdk.program("javac"));
    assert!(
        javac.args(["-d", ".", "Trial.java", PORTS_SOURCE]).current_dir(&folder).status().unwrap().success()
    );
    (sandbox, folder)
}

fn job(classes: &Path, arguments: &[&str]) -> Job {
    let java = ["-Xmx64m", "-XX:MaxDirectMemorySize=4g", "-cp", "/kea/classes", "Trial"];
    Job {
        readable: vec![(classes.to_owned(), "/kea/classes")],
        writable: None,
        arguments: java.iter().chain(arguments).map(|word| (*word).to_owned()).collect(),
        most_bytes: 512 << 20,
    }
}

/// What it printed, and why it ended.
fn run(sandbox: &Sandbox, job: &Job) -> (Vec<String>, String) {
    let (mut runner, mut lines) = (Sandboxed::start(sandbox, job, false).unwrap(), Vec::new());
    loop {
        match runner.receive(&|| false) {
            Ok(line) => lines.push(String::from_utf8(line).unwrap().trim_end().to_owned()),
            Err(need) => return (lines, need.what),
        }
    }
}

#[test]
#[ignore = "needs a JDK and bubblewrap"]
fn the_app_has_none_of_the_users_files_or_variables() {
    let (sandbox, classes) = program(
        r#"attempt(() -> Files.readString(Path.of(args[0])));
        attempt(() -> new java.util.TreeSet<>(System.getenv().keySet()));
        for (String folder : new String[] {"/", "/dev", "/kea/classes", "/data"})
            attempt(() -> Files.writeString(Path.of(folder, "new"), ""));"#,
    );
    let users = tempfile::NamedTempFile::new().unwrap();
    let (lines, _) = run(&sandbox, &job(classes.path(), &[users.path().to_str().unwrap()]));
    assert_eq!(lines, ["refused", "[LANG, PWD, TZ]", "refused", "refused", "refused", "/data/new"]);
}

#[test]
#[ignore = "needs a JDK and bubblewrap"]
fn the_app_reaches_the_named_port_and_no_other() {
    let (sandbox, classes) = program(
        r#"kea.jvm.net.Ports.forward(Integer.parseInt(args[0]));
        for (String port : args)
            attempt(() -> new String(new java.net.Socket("localhost", Integer.parseInt(port)).getInputStream().readAllBytes()));"#,
    );
    let [named, other] = [(); 2].map(|()| {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = server.local_addr().unwrap().port();
        thread::spawn(move || server.accept().unwrap().0.write_all(b"hello"));
        port
    });
    let ports = Ports::open(&[named]).unwrap();
    let mut job = job(classes.path(), &[&named.to_string(), &other.to_string()]);
    job.readable.push((ports.folder().to_owned(), "/run/ports"));
    assert_eq!(run(&sandbox, &job).0, ["hello", "refused"]);
}

#[test]
#[ignore = "needs a JDK and bubblewrap"]
fn native_memory_is_capped() {
    let (sandbox, classes) = program(
        "var held = java.nio.ByteBuffer.allocateDirect(600 << 20);
        Thread.sleep(60_000);
        System.out.println(held);",
    );
    let (lines, ending) = run(&sandbox, &job(classes.path(), &[]));
    assert_eq!((lines.len(), &*ending), (0, "more memory than the 512 MB of `jvm_memory`"));
}

#[test]
#[ignore = "needs a JDK and bubblewrap"]
fn a_line_without_end_is_cut_off() {
    let (sandbox, classes) = program("while (true) System.out.write(new byte[1 << 16]);");
    assert_eq!(run(&sandbox, &job(classes.path(), &[])).1, "a reply of more than 32 MB");
}

#[test]
#[ignore = "needs a JDK and bubblewrap"]
fn no_process_outlives_a_killed_run() {
    if let Ok(classes) = env::var(MARK_VARIABLE) {
        let sandbox = Sandbox::find(Jdk::find().unwrap(), QUIET).unwrap();
        let mut runner = Sandboxed::start(&sandbox, &job(Path::new(&classes), &[&classes]), false).unwrap();
        while let Ok(line) = runner.receive(&|| false) {
            std::io::stdout().write_all(&line).unwrap();
        }
        return;
    }
    let (_, classes) = program(r#"System.out.println("running"); Thread.sleep(100_000);"#);
    let mark = classes.path().to_str().unwrap();
    let marked = || {
        let lines = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|it| fs::read(it.path().join("cmdline")).ok());
        lines.filter(|line| String::from_utf8_lossy(line).contains(mark)).count()
    };
    let mut kea = Command::new(env::current_exe().unwrap());
    kea.args(["--ignored", "no_process_outlives_a_killed_run"]).env(MARK_VARIABLE, mark);
    let mut kea = kea.stdout(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(kea.stdout.take().unwrap()).lines();
    assert!(said.any(|line| line.unwrap().ends_with("running")) && marked() > 0);
    kea.kill().and_then(|()| kea.wait()).unwrap();
    let killed = Instant::now();
    while marked() > 0 {
        assert!(killed.elapsed() < Duration::from_secs(60), "the sandbox is still there");
        thread::sleep(Duration::from_millis(20));
    }
}
