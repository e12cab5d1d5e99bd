//! `smoke` and `demo`.

use crate::support::User;

#[test]
fn smoke_finds_a_crash_with_the_built_ins_alone_and_can_replay_it() {
    let user = User::new();
    let phone = "-d sim:notes+bug=share-blank-crash";
    let ran = user
        .run(&format!(
            "smoke {phone} --seed 1 --count 150 --weights back=0.3,swipe=0,set_text=0,long_click=0,check=0.1"
        ))
        .exits(101);
    ran.says("NullPointerException").says("cargo kea smoke ").omits("\u{1b}");
    let result = user.result();
    let names: Vec<&str> =
        result["properties"].as_array().unwrap().iter().filter_map(|test| test["name"].as_str()).collect();
    assert!(names.len() > 2 && names.iter().all(|name| name.starts_with("kea::")), "{names:?}");

    let saved = user.path("kea-regressions").read_dir().unwrap().next().unwrap().unwrap().path();
    user.run(&format!("replay {phone} {}", saved.display())).exits(101).says("NullPointerException");
    user.run(&format!("replay -d sim:notes+fixed {}", saved.display())).exits(0);
}

#[test]
fn the_demo_finds_its_bugs_whatever_the_users_settings_and_saves_no_regressions() {
    let user = User::new().variable("KEA_DEVICE", "my-phone");
    user.write("config.yml", "count: 1\nnot a key: 2");
    user.run("demo").exits(0).says("search_survives_rotation").says("reproduced 3 of 3");
    assert!(!user.path("kea-regressions").exists());
}

#[test]
fn a_demo_that_finds_nothing_fails() {
    User::new().run("demo -d sim:notes+fixed --count 20").exits(101).says("did not find");
}
