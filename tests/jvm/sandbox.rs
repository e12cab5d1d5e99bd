//! What an app cannot reach. It is aimed only at what these cases have made.

use std::io::{ErrorKind, Write};
use std::net::TcpListener;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use kea::internal::device::Fault;
use kea_support::program::Project;

use crate::apks;
use crate::lab::{self, Lab};

crate::cases!(
    the_users_files_cannot_be_read,
    the_users_environment_cannot_be_read,
    only_a_port_that_is_named_can_be_reached,
    too_much_memory_ends_the_runner_and_is_no_crash,
    nothing_outlives_a_run_that_is_killed,
);

mod lingering {
    use kea::prelude::*;

    #[kea::property]
    fn lingers(app: &App) {
        app.find(desc("command")).set_text("reach afterlife");
        eprintln!("the app lingers");
        std::thread::sleep(std::time::Duration::from_secs(300));
    }
}

fn the_users_files_cannot_be_read() {
    let mut lab = Lab::after(&[]);
    for folder in [env::temp_dir(), env!("CARGO_TARGET_TMPDIR").into()] {
        let file = tempfile::NamedTempFile::new_in(folder).unwrap();
        fs::write(&file, "private").unwrap();
        lab.run(&format!("reach file {}", file.path().display())).says("FileNotFoundException");
    }
    lab.run("count").forget().run("reach file /data/data/kea.lab/shared_prefs/count.xml");
    assert!(lab.said()[0].starts_with("<?xml"), "it can read its own");
}

fn the_users_environment_cannot_be_read() {
    let said = Lab::after(&[]).run("reach environment").said();
    assert!(said.contains(&"TZ=UTC".to_owned()), "it can read its own");
    let own = ["LANG", "TZ", "PWD"];
    let users = env::vars().filter(|(name, value)| said.contains(&format!("{name}={value}")));
    let leaked: Vec<_> = users.map(|(name, _)| name).filter(|name| !own.contains(&name.as_str())).collect();
    assert_eq!(leaked, [""; 0]);
}

fn only_a_port_that_is_named_can_be_reached() {
    let [named, other] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [named_port, other_port] = [&named, &other].map(|server| server.local_addr().unwrap().port());
    let mut closed = Lab::after(&[]);
    closed.run(&format!("reach port {other_port}")).says("ConnectException");
    drop(closed);

    let mut lab = Lab::with(|settings| settings.jvm_ports = vec![named_port]);
    thread::spawn(move || named.accept().unwrap().0.write_all(b"hello\n").unwrap());
    lab.run(&format!("reach port {named_port}")).says("hello");
    lab.run(&format!("reach port {other_port}")).says("ConnectException");
    other.set_nonblocking(true).unwrap();
    assert_eq!(other.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

fn too_much_memory_ends_the_runner_and_is_no_crash() {
    let mut lab = Lab::with(|settings| settings.jvm_memory = 1024);
    let deadline = Instant::now() + Duration::from_secs(60);
    let mut outcome = lab.try_fill("command", "reach memory 1100");
    // The cap is measured now and then.
    while outcome.is_ok() && Instant::now() < deadline {
        outcome = lab.driver().wait(Duration::from_millis(100));
    }
    assert!(matches!(&outcome, Err(Fault::Lacking(need)) if need.what.contains("memory")), "{outcome:?}");
    assert_eq!(lab.crashes(), []);
    lab.driver().clear().unwrap();
    lab.launch().shows("Main1");
}

fn nothing_outlives_a_run_that_is_killed() {
    let project = Project::new();
    let mut running = lab::start(&project, &apks::built("lab"), "lingering", "--count 100");
    running.wait_until("the app linger", |running| running.has_said("the app lingers"));
    let family = descendants(running.id());
    assert!(family.iter().any(|&id| process(id).is_some_and(|(name, _)| name == "java")), "{family:?}");
    running.signal("KILL");
    let deadline = Instant::now() + Duration::from_secs(10);
    while let Some(left) = family.iter().find_map(|&id| process(id)) {
        assert!(Instant::now() < deadline, "{left:?} is left");
        thread::sleep(Duration::from_millis(20));
    }
}

/// The name and the parent of a process that still runs.
fn process(id: u32) -> Option<(String, u32)> {
    let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    let (name, fields) = stat.split_once('(')?.1.rsplit_once(") ")?;
    let mut fields = fields.split(' ');
    (fields.next()? != "Z").then_some((name.to_owned(), fields.next()?.parse().ok()?))
}

fn descendants(root: u32) -> Vec<u32> {
    let ids =
        fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let children = ids.filter(|&id| process(id).is_some_and(|(_, parent)| parent == root));
    children.flat_map(|child| [vec![child], descendants(child)].concat()).collect()
}
