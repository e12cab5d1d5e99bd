//! The effect of each of Python Kea's flags, as the phone sees it.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use kea_sim::{Apk, Input, Link, Simulator, Spec};

use crate::support::{User, phones};

const NOTES: &str = "org.example.notes";
const SMOKE: &str = "smoke --builtins off --reaction-time 0 --seed 1";

fn smoke(phone: &Simulator, flags: &str) -> User {
    let user = User::with_phones(phone);
    Apk::of(&Spec::default().app("files")).unwrap().write(user.path("files.apk")).unwrap();
    user.run(&format!("{SMOKE} {flags}")).exits(0);
    user
}

#[test]
fn d_chooses_the_device_and_without_it_the_only_one_is_used() {
    let two = phones(&["notes+fixed+serial=0012345", "notes+fixed+serial=other"]);
    User::with_phones(&two).run(&format!("{SMOKE} -a {NOTES}")).exits(101).says("several devices");
    smoke(&two, &format!("-a {NOTES} -d 0012345 --count 3"));
    assert_eq!(two.phones().iter().map(|phone| phone.stats().inputs > 0).collect::<Vec<_>>(), [true, false]);

    let one = phones(&["notes+fixed+serial=only"]);
    assert_eq!(
        smoke(&one, &format!("-a {NOTES} --count 3")).result()["runs"][0]["devices"][0]["serial"],
        "only"
    );
}

#[test]
fn arguments_are_checked_before_the_device_is_touched() {
    let phone = phones(&["notes"]);
    for flags in ["-a gone.apk", "-a org.example.notes -p best", "-a org.example.notes -t soon", ""] {
        User::with_phones(&phone).run(&format!("smoke {flags}")).exits(2);
    }
    assert_eq!(phone.stats().shell_commands, 0);
}

#[test]
fn a_mistyped_package_is_told_the_installed_one() {
    User::with_phones(&phones(&["notes"])).run("smoke -a org.example.note").exits(101).says(NOTES);
}

#[test]
fn keep_app_leaves_an_installed_file_on_the_phone() {
    for (flag, stays) in [("", false), ("-keep_app", true)] {
        let phone = phones(&["files+fixed+not-installed"]);
        smoke(&phone, &format!("-a files.apk --count 2 {flag}"));
        assert_eq!(phone.installed_packages().contains(&"org.example.files".to_owned()), stays);
    }
}

#[test]
fn grant_perm_spares_the_app_its_prompt() {
    for (flag, prompts) in [("", true), ("-grant_perm", false)] {
        let phone = phones(&["files+fixed+not-installed"]);
        smoke(&phone, &format!("-a files.apk --count 3 {flag}"));
        assert_eq!(phone.input_log().iter().any(|input| input.package.contains("permission")), prompts);
    }
}

#[test]
fn disable_rotate_keeps_the_screen_upright() {
    for (flag, rotates) in [("", true), ("-disable_rotate", false)] {
        let phone = phones(&["notes+fixed"]);
        smoke(&phone, &format!("-a {NOTES} --count 6 -p random --weights rotate=100 {flag}"));
        let turned = phone.input_log().iter().any(|received| matches!(received.input, Input::Rotate(1 | 3)));
        assert_eq!(turned, rotates);
    }
}

#[test]
fn n_restarts_the_app_that_often() {
    let starts = |flag: &str| {
        let phone = phones(&["notes+fixed"]);
        smoke(&phone, &format!("-a {NOTES} --count 10 --weights back=0,restart=0 {flag}"));
        phone.stats().cold_starts
    };
    assert_eq!([starts(""), starts("-n 4")], [1, 3]);
}

#[test]
fn t_ends_a_run_that_has_no_count() {
    let result = smoke(&phones(&["notes+fixed"]), &format!("-a {NOTES} -t 0.3")).result();
    assert!(result["explore_seconds"].as_f64().unwrap() >= 0.3 && result["complete"] == true, "{result}");
}

#[test]
fn o_p_utg_and_debug_shape_the_run_and_its_output() {
    let user = User::new();
    let plain = user.run("smoke -d sim:notes+fixed --count 8 --seed 1 -p random").exits(0);
    assert_eq!(user.result()["runs"][0]["policy"], "random");
    assert!(!user.path("output/latest/utg.dot").exists());

    user.write("mine/keep.txt", "kept");
    let chatty = user.run("smoke -d sim:notes+fixed --count 8 --seed 1 -o mine -utg -debug").exits(0);
    assert!(user.read("mine/latest/result.json").contains(r#""policy": "adaptive""#));
    assert!(user.read("mine/latest/utg.dot").contains("->"));
    assert_eq!(user.read("mine/keep.txt"), "kept");
    assert!(chatty.stderr.lines().count() >= plain.stderr.lines().count() + 8, "{}", chatty.stderr);
}

#[test]
fn is_harmonyos_drives_the_device_through_hdc() {
    let phone = Simulator::start(&Spec::default().fixed(true).harmonyos(true)).unwrap();
    let user = User::new().variable("OHOS_HDC_SERVER_PORT", phone.server_addr().port());
    user.run(&format!("{SMOKE} -a {} --count 3 -is_harmonyos", phone.package())).exits(0);
    assert!(phone.stats().hdc_round_trips > 0 && phone.stats().inputs > 0);
}

#[test]
fn load_config_lets_the_file_win() {
    let user = User::new();
    user.write("config.yml", "env: Linux\nsystem: android\ndevice: sim:notes+fixed\nevent_count: 4\n");
    for (flag, events) in [("", 2), ("-load_config", 4)] {
        user.run(&format!("smoke --count 2 {flag}")).exits(0);
        assert_eq!(user.result()["events"], events);
    }
}

#[test]
fn is_emulator_waits_for_the_device_to_boot() {
    let phone = phones(&["notes+fixed+offline"]);
    let (user, line) = (User::with_phones(&phone), format!("{SMOKE} -a {NOTES} --count 2"));
    user.run(&line).exits(101).says("is offline");

    let mut command = user.command(&format!("{line} -is_emulator"));
    let mut run = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    for said in BufReader::new(run.stderr.take().unwrap()).lines() {
        if said.unwrap().contains("for the emulator to boot") {
            phone.set_link(Link::Online);
        }
    }
    assert!(run.wait().unwrap().success());
}
