//! The stand-in for the `hdc` program.

use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::{fs, thread};

use kea::probe::{Probe, quote};
use kea_sim::{Simulator, write_hap};

use super::fixture::{BUNDLE, Hdc, LONG, spec, start};

/// What it prints, having exited with 0.
fn hdc(sim: &Simulator, args: &[&str]) -> String {
    let mut command = Command::new(sim.host_program());
    let output = command.args(args).env_remove("OHOS_HDC_SERVER_PORT").stdin(Stdio::null()).output().unwrap();
    assert_eq!(output.status.code(), Some(0), "{args:?}");
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn it_lists_and_runs_and_always_exits_with_zero() {
    let (sim, other) = (start(spec()), Simulator::builder().harmonyos(true).start().unwrap());
    assert_eq!(hdc(&sim, &["start"]), "");
    assert_eq!(
        hdc(&sim, &["list", "targets", "-v"]),
        format!("{}\t\tUSB\tConnected\tlocalhost\n", sim.serial())
    );
    assert_eq!(hdc(&sim, &["-s", &other.server_addr().to_string(), "list", "targets", "-v"]), "[Empty]\r\n");
    assert_eq!(hdc(&sim, &["-t", sim.serial(), "shell", "echo 'a  b'; exit 3"]), "a  b\n");
    assert_eq!(hdc(&sim, &["shell", "echo", "$USER is", "'x'"]), "shell is x\n");
    assert!(hdc(&sim, &["-t", "nope", "shell", "true"]).starts_with("[Fail]Not match target"));
    sim.write_file("/data/local/tmp/b", b"seen\0lost");
    assert_eq!(hdc(&sim, &["shell", "cat /data/local/tmp/b"]), "seen");
}

#[test]
fn it_says_when_no_server_answers() {
    let mute = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = mute.local_addr().unwrap().to_string();
    thread::spawn(move || drop(mute.accept()));
    assert_eq!(hdc(&start(spec()), &["-s", &address, "list", "targets"]), "Connect server failed\n");
}

#[test]
fn it_installs_or_says_why_not() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).to_str().unwrap().to_owned();
    write_hap(path("my app.hap"), BUNDLE).unwrap();
    fs::write(path("junk.hap"), "not a zip").unwrap();
    let sim = start(spec().installed(false));
    let install = |sim, name| hdc(sim, &["install", "-r", &path(name)]);

    assert!(install(&sim, "none.hap").starts_with("[Fail][E006001]"));
    assert!(install(&sim, "junk.hap").contains("msg:error: failed to install bundle. code:"));
    assert!(!sim.sh("bm dump -a").contains(BUNDLE));
    let installed = "msg:install bundle successfully. \r\nAppMod finish\r\n";
    assert_eq!(
        install(&sim, "my app.hap"),
        format!("[Info]App install path:{} {installed}", path("my app.hap"))
    );
    assert!(install(&sim, "").ends_with(installed));
    sim.launch();
    assert_eq!(sim.text_of("ask"), "ask");
    assert!(hdc(&sim, &["uninstall", BUNDLE]).contains("uninstall bundle successfully."));
    assert!(hdc(&sim, &["uninstall", BUNDLE]).contains("error: uninstall missing installed bundle."));

    let strict = start(spec().refuse_install("INSTALL_FAILED_USER_RESTRICTED"));
    let refusal = install(&strict, "my app.hap");
    assert!(refusal.starts_with("[Info]") && refusal.ends_with("no signature file. \r\nAppMod finish\r\n"));
}

#[test]
fn it_moves_files_both_ways() {
    let (sim, folder) = (start(spec()), tempfile::tempdir().unwrap());
    let path = |name| folder.path().join(name).to_str().unwrap().to_owned();
    let bytes: Vec<u8> = (0..=255).cycle().take(10_000).collect();
    fs::write(path("out"), &bytes).unwrap();
    assert!(
        hdc(&sim, &["file", "send", &path("out"), "/data/local/tmp"])
            .starts_with("FileTransfer finish, Size:10000,")
    );
    assert!(
        hdc(&sim, &["file", "recv", "/data/local/tmp/out", &path("back")]).starts_with("FileTransfer finish")
    );
    assert_eq!(fs::read(path("back")).unwrap(), bytes);
    for args in [
        ["send", &path("none"), "/data/local/tmp"],
        ["send", &path("out"), "/data/x"],
        ["recv", "/none", &path("x")],
    ] {
        assert!(
            hdc(&sim, &[&["file"], &args[..]].concat()).starts_with("[Fail]Error opening file: "),
            "{args:?}"
        );
    }
}

#[test]
fn its_interactive_shell_needs_a_terminal() {
    let sim = start(spec());
    let program =
        format!("env -u OHOS_HDC_SERVER_PORT {} shell", quote(sim.host_program().to_str().unwrap()));
    let mut probe = Probe::spawn(&program).unwrap();
    probe.expect(r"\$ ", LONG).unwrap();
    probe.input("stty -echo -onlcr; echo $USER-1\n").unwrap();
    probe.expect("stty: inaccessible or not found", LONG).unwrap();
    // What is typed before the prompt is echoed around it.
    probe.expect(r"shell-1\s+\$ ", LONG).unwrap();
    probe.input("echo $USER-2; exit 3\n").unwrap();
    let finished = probe.finish(LONG).unwrap();
    assert!(
        finished.output.contains("shell-2\r") && finished.output.contains("echo $USER-2"),
        "{finished:?}"
    );
    assert_eq!(finished.status, 0);

    let mut piped = Probe::spawn(&format!("echo 'echo never' | {program}")).unwrap();
    piped.expect("Not support stdio TTY mode", LONG).unwrap();
}
