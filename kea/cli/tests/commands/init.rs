use serde_json::Value;

use crate::support::User;

fn setting(user: &User, key: &str) -> Value {
    user.run("settings --json").json()[key]["value"].clone()
}

fn assert_app_is(user: &User, file: &str) {
    assert_eq!(setting(user, "app_path"), *user.path(file).to_string_lossy());
}

#[test]
fn an_empty_folder_gets_a_package_that_depends_on_this_kea() {
    let user = User::new();
    user.run("init").exits(0).says("wrote tests/app.rs").says("No .apk or .hap was found");
    let manifest: toml::Table = user.read("Cargo.toml").parse().unwrap();
    let dependencies = manifest["dependencies"].as_table().unwrap();
    assert_eq!(dependencies.keys().collect::<Vec<_>>(), ["kea-test"]);
    let library = dependencies["kea-test"]["path"].as_str().unwrap();
    assert_eq!(format!("{library}/cli"), env!("CARGO_MANIFEST_DIR"));
    assert_eq!(setting(&user, "policy"), "adaptive");
}

#[test]
fn a_device_that_is_given_goes_into_the_settings() {
    let user = User::new();
    user.run("init -d jvm").exits(0).says("cargo kea doctor");
    assert!(setting(&user, "device").to_string().contains("jvm"), "{}", user.read("config.yml"));
}

#[test]
fn nothing_is_overwritten() {
    let user = User::new();
    user.write("config.yaml", "seed: 4").write(".gitignore", "mine");
    user.run("init").exits(0).says("kept  config.yaml").says("Add /target");
    user.write("tests/app.rs", "// mine");
    user.run("init").exits(0).omits("wrote");
    assert_eq!([user.read(".gitignore"), user.read("tests/app.rs")], ["mine", "// mine"]);
    assert_eq!(setting(&user, "seed"), 4);

    user.write("other/Cargo.toml", "[package]");
    user.run("init other").exits(2).says("already holds another package");
    assert!(!user.path("other/tests").exists());
}

#[test]
fn in_a_gradle_project_the_debug_apk_is_chosen() {
    let user = User::new();
    let debug = "app/build/outputs/apk/free: \"a\" #1/debug/app-debug.apk";
    user.write("settings.gradle", "").write(debug, "");
    for other in [
        "app/build/outputs/apk/androidTest/debug/app-debug-androidTest.apk",
        "app/build/outputs/apk/release/app-release.apk",
        "app/build/intermediates/apk/debug/app-debug.apk",
        "wear/build/outputs/apk/debug/wear-debug.apk",
    ] {
        user.write(other, "");
    }
    user.run("init")
        .exits(0)
        .says("wrote kea-tests/config.yml")
        .says(":\n  app/build/outputs/apk/release/app-release.apk\n  wear/build/outputs/apk/debug/wear-debug.apk\n\n")
        .omits("androidTest");
    assert!(user.read("kea-tests/config.yml").contains("app_path: \"../app/"));
    assert_app_is(&user, debug);
}

#[test]
fn in_a_deveco_project_the_signed_hap_is_chosen_built_or_not() {
    let signed = "entry/build/default/outputs/default/entry-default-signed.hap";
    for is_built in [false, true] {
        let user = User::new();
        user.write("build-profile.json5", "").write("entry/hvigorfile.ts", "");
        if is_built {
            user.write(signed, "").write(&signed.replace("signed", "unsigned"), "");
        }
        assert_eq!(user.run("init").exits(0).stdout.contains("hvigorw assembleHap"), !is_built);
        assert_app_is(&user, signed);
        assert_eq!(setting(&user, "system"), "harmonyos");
    }
}

#[test]
fn in_a_cargo_workspace_the_package_stands_apart() {
    let user = User::new();
    user.write("Cargo.toml", "[workspace]\n");
    user.run("init -a com.example.app").exits(0);
    assert_eq!(user.read("Cargo.toml"), "[workspace]\n");
    assert_eq!(setting(&user, "app_path"), "com.example.app");
    // Cargo has accepted the package by the time that kea can list its targets.
    user.run("--test ap").exits(2).says("there are: app");
}

#[test]
fn the_suggested_trial_passes_and_no_trial_saves_failures_among_the_users() {
    let user = User::new();
    user.write("app.apk", "");
    let said = user.run("init").exits(0).stdout;
    let device = said.split_whitespace().find(|word| word.starts_with("sim")).unwrap();
    user.run(&format!("smoke -d {device} --count 20")).exits(0);

    let trial = user.run("settings --json -d sim").says("planted bugs").json();
    assert_eq!(trial["regressions"]["value"], *user.path("output/sim-regressions").to_string_lossy());
    assert_eq!(setting(&user, "regressions"), *user.path("kea-regressions").to_string_lossy());
}
