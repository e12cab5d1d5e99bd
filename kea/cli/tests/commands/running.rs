//! What `cargo kea` says before it builds anything.

use crate::support::User;

#[test]
fn with_no_properties_it_says_how_to_get_some() {
    User::new().run("").exits(2).says("cargo kea init").says("cargo kea smoke");
    User::new().run("docter").exits(2).says("the command `cargo kea doctor`");
}

#[test]
fn bad_settings_do_not_wait_for_a_build() {
    let user = User::new();
    user.run("init").exits(0);
    user.run("").exits(2).says("no app to test");
    user.run("-d sim -p randon").exits(2).says("the nearest is `random`");
    user.run("-d sim -disable_rotat").exits(2).says("--disable_rotate");
    user.run("-d sim -f gone.py").exits(2).says("gone.py");
    user.run("-d sim -f tests/ap.rs").exits(2).says("did you mean `app.rs`");
    user.run("replay gone.json -d sim").exits(2).says("gone.json cannot be read");
    user.write("cut.apk", "PK").write("cut.hap", "PK");
    for command in ["", "smoke"] {
        for (flags, cause) in [
            ("-d sim -p llm", "needs `llm_url` and `llm_model`"),
            ("-d sim -p llm --llm-model m", "needs `llm_url` and `llm_model`"),
            ("-a cut.apk", "cut.apk: it is not an APK"),
            ("-a cut.hap --system harmonyos", "cut.hap: it is not a .hap"),
            ("-d jvm -a com.example.app", "nothing is installed on the jvm device"),
            ("-d sim:notes+api=7", "23 to 36"),
        ] {
            user.run(&format!("{command} {flags}")).exits(2).says(cause);
        }
    }
    assert!(!user.path("output").exists());
    user.run("--exact doctor").exits(2).says("`doctor` is a command");
    assert!(!user.path("target").exists());
}

#[test]
fn a_suite_that_cargo_test_would_silently_skip_is_pointed_out() {
    let user = User::new();
    user.run("init").exits(0);
    user.write("Cargo.toml", &user.read("Cargo.toml").replace("autotests = false", ""));
    user.write("tests/extra.rs", "kea::main!();");
    user.run("--test extra").exits(2).says("name = \"extra\"\n  harness = false");
}

#[test]
fn help_and_completions_know_every_setting() {
    let user = User::new();
    let settings = user.run("settings --json").json();
    let texts = ["--help", "completions bash", "completions zsh"].map(|line| user.run(line).exits(0).stdout);
    let manual = include_str!("../../../../docs/settings.md");
    for key in settings.as_object().unwrap().keys() {
        assert!(texts.iter().all(|text| text.contains(&format!("--{}", key.replace('_', "-")))), "{key}");
        assert!(manual.contains(&format!("`{key}`")), "{key} is not in the manual");
    }
}
