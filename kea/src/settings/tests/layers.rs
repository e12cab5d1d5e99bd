//! Flags, variables, and which source wins.

use serde_json::json;

use super::{Scene, assert_says};
use crate::settings::{KEYS, Sources, normalize_args, read};

#[test]
fn flags_win_over_variables_and_those_over_the_file_unless_it_is_loaded() {
    let scene = Scene::with_config("seed: 1\ncount: 1\ntimeout: 1")
        .variable("KEA_SEED", "2")
        .variable("KEA_COUNT", "2");
    let shown = scene.read("--seed 3").to_json();
    assert_eq!(shown["seed"], json!({"value": 3, "from": "flag --seed"}));
    assert_eq!(shown["count"], json!({"value": 2, "from": "environment variable KEA_COUNT"}));
    assert_eq!(scene.tidy(&shown["timeout"]), r#"{"from":"config.yml:3","value":1}"#);
    assert_eq!(shown["policy"], json!({"value": "adaptive", "from": "default"}));

    let loaded = scene.read("--seed 3 -p guided -load_config").to_json();
    assert_eq!(
        ["seed", "timeout", "policy"].map(|key| loaded[key]["value"].to_string()),
        ["1", "1", "\"guided\""]
    );
    assert_says(&Scene::new().refusal("-load_config"), &["found no config.yml"]);
}

#[test]
fn a_run_has_both_usual_limits_unless_one_is_set() {
    let limits = |scene: Scene, flags| {
        let shown = scene.read(flags).to_json();
        ["count", "timeout", "restart_every"].map(|key| shown[key]["value"].to_string()).join(" ")
    };
    assert_eq!(limits(Scene::new(), ""), "2000 600 null");
    assert_eq!(limits(Scene::new(), "--count 9000"), "9000 3600 null");
    assert_eq!(limits(Scene::with_config("count: 100"), "-t 7200"), "100 7200 null");
    assert_eq!(limits(Scene::with_config("count: 100"), "-t 7200 -load_config"), "null 7200 100");
}

#[test]
fn python_keas_command_lines_are_understood() {
    let switches = "-debug -keep_app -grant_perm -is_emulator -is_harmonyos -utg -disable_rotate";
    let expected = json!({
        "properties": ["here/a.rs", "here/b.rs"], "device": "0012", "app_path": "com.x.y", "output_dir": "here/out",
        "policy": "guided", "timeout": 60, "restart_every": 7, "system": "harmonyos", "debug": true, "keep_app": true,
        "grant_perm": true, "is_emulator": true, "utg": true, "disable_rotate": true,
    });
    for flags in [
        "-f a.rs b.rs -d 0012 -a com.x.y -o out -p guided -t 60 -n 7",
        "--property_files a.rs --file=b.rs --device_serial 0012 --apk com.x.y --output out --policy=guided \
         --TIMEOUT 1m --number_of_events_that_restart_app 7",
        "-fa.rs,b.rs -device 0012 -app-path com.x.y -oout -pguided -t=60 -restart_every=7",
    ] {
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(Scene::new().value(&format!("{flags} {switches}"), key), *value, "{key} of {flags}");
        }
    }
}

#[test]
fn a_pattern_is_not_taken_for_a_file_nor_a_typo_for_a_device() {
    let normal = |line: &str| normalize_args(line.split(' ')).join(" ".as_ref()).into_string().unwrap();
    assert_eq!(normal("x -f a.rs b.rs search"), "x -f a.rs --properties b.rs search");
    assert_eq!(normal("x -a a.apk b.apk search"), "x -a a.apk --app-path b.apk search");
    assert_eq!(normal("x -disable_rotat -demulator-5554"), "x --disable_rotat -demulator-5554");
    assert_eq!(normal("x --test --exact -q -- -debug"), "x --test --exact -q -- -debug");
}

#[test]
fn every_key_has_a_flag_and_a_variable_that_agree_with_the_file() {
    let samples = [
        "sim:notes",
        "harmonyos",
        "guided",
        "restart",
        "7",
        "id(\"a\")",
        "back=3",
        "http://a",
        "yes",
        "a.b",
        "9000",
        "tablet",
    ];
    for key in KEYS {
        let in_file = |text: &str| Scene::new().file("here/c.yml", format!("{}: {text}", key.name));
        let loads = |text: &&str| read(&in_file(text).sources("--config c.yml")).is_ok();
        let text = samples.into_iter().find(loads).unwrap();
        let value = in_file(text).value("--config c.yml", key.name);
        assert_ne!(value, Scene::new().value("", key.name), "{} ignores {text}", key.name);
        assert_eq!(Scene::new().value(&format!("{}='{text}'", key.flag()), key.name), value);
        assert_eq!(Scene::new().variable(&key.variable(), text).value("", key.name), value);
    }
}

#[test]
fn a_path_is_relative_to_where_it_was_written() {
    let scene =
        Scene::new().file("suite/c.yml", "app_path: ../a.apk\ndevice: sim:rec+slow").file("suite/rec/x", "");
    let scene = scene.variable("KEA_AGENT", "u2.jar").variable("HOME", "/home/me");
    let value = |key| scene.value("--config ../suite/c.yml --cache-dir ~/k", key);
    assert_eq!([value("app_path"), value("device")], ["a.apk", "sim:suite/rec+slow"]);
    assert_eq!([value("agent"), value("cache_dir")], ["here/u2.jar", "/home/me/k"]);
    assert_eq!([value("output_dir"), value("regressions")], ["suite/output", "suite/kea-regressions"]);
    assert_eq!(scene.value("", "output_dir"), "output");
    assert_eq!(scene.file("here/notes/x", "").value("-d SIM:notes", "device"), "sim:notes");
}

#[test]
fn the_file_is_the_named_one_or_the_nearest_within_the_workspace() {
    let scene =
        Scene::with_config("seed: 1").file("w/Cargo.toml", "[workspace]").file("w/p/own.yml", "seed: 4");
    let seed = |scene: &Scene, flags, own: Option<&str>| {
        let sources = Sources {
            package_dir: scene.path("w/p"),
            suite_config: own.map(Into::into),
            ..scene.sources(flags)
        };
        read(&sources).unwrap().settings.seed
    };
    assert_eq!(seed(&scene, "", None), None);
    let scene = scene.file("w/config.yaml", "seed: 2");
    assert_eq!(seed(&scene, "", None), Some(2));
    let scene = scene.file("w/p/config.yml", "seed: 3");
    assert_eq!(seed(&scene, "", None), Some(3));
    assert_eq!(seed(&scene, "", Some("own.yml")), Some(4));
    assert_eq!(seed(&scene, "--config ../config.yml", Some("own.yml")), Some(1));
    assert_eq!(seed(&scene, "--config off", Some("own.yml")), None);
    assert_says(&scene.refusal("--config gone.yml"), &["here/gone.yml", "cannot read"]);
}

#[test]
fn some_defaults_follow_other_settings() {
    let scene = Scene::new().variable("ANDROID_SERIAL", "R58M");
    assert_eq!(scene.value("-t 5", "count"), json!(null));
    assert_eq!(scene.value("-t 5 --count 9", "count"), 9);
    assert_eq!(scene.value("-t -1", "timeout"), json!(null));
    assert_eq!([scene.value("", "device"), scene.value("-d b", "device")], ["R58M", "b"]);
    assert_eq!(
        [scene.value("-a a.hap", "system"), scene.value("-a a.hap", "device")],
        [json!("harmonyos"), json!(null)]
    );
    assert_eq!(
        [scene.value("-a a.apk", "reset"), scene.value("-a a.b --reset clear", "reset")],
        [json!(null), json!("clear")]
    );
    assert_eq!(scene.value("-a com.a -o o", "map"), "here/o/map-com.a.json");
    assert_ne!(scene.value("-a a/app.apk", "map"), scene.value("-a b/app.apk", "map"));
    assert_ne!(scene.value("-d sim:notes", "map"), scene.value("-d sim:files", "map"));
}

#[test]
fn a_trial_on_the_simulator_sets_the_files_app_aside() {
    let scene = Scene::with_config("app_path: entry.hap");
    let trial = scene.read("-d sim");
    assert_eq!((trial.check(), &trial.settings.app), (Ok(()), &None));
    assert_says(&trial.warnings[0], &["runs its own app"]);
    assert_eq!(scene.value("-d sim", "system"), "harmonyos");
    assert_says(&scene.refusal("-d sim -a gone.apk"), &["gone.apk does not exist"]);
}

#[test]
fn a_run_is_refused_what_it_cannot_use() {
    let scene = Scene::new().file("here/app.apk", "").file("here/notes.txt", "");
    let cases: [(&str, &[&str]); 11] = [
        ("", &["no app to test"]),
        ("-d sim,R58M", &["no app to test"]),
        ("-a ap.apk", &["flag --app-path", "did you mean `app.apk`"]),
        ("-a app.apk -is_harmonyos", &["is for Android"]),
        ("-a app.aab", &["build or unpack its APKs"]),
        ("-a 'com.x; reboot'", &["is not an .apk"]),
        ("-d sim -f p.py", &["p.py"]),
        ("-d sim -f notes.txt", &["is not a .rs file"]),
        ("-d sim -o notes.txt/out", &["notes.txt is a file"]),
        ("-d all,b", &["`all` stands alone"]),
        ("-d sim --wait-timeout -1", &["cannot be negative"]),
    ];
    for (flags, parts) in cases {
        assert_says(&scene.refusal(flags), parts);
    }
    let scene = scene.variable("KEA_STRICT", "ture");
    assert_says(&scene.refusal(""), &["KEA_STRICT", "nearest is `true`"]);
    assert_says(
        &Scene::new().variable("KEA_POLCY", "llm").read("").warnings[0],
        &["did you mean KEA_POLICY"],
    );
}

#[test]
fn a_folder_of_split_apks_is_one_app() {
    let scene = Scene::new()
        .file("here/splits/base.apk", "")
        .file("here/splits/en.apk", "")
        .file("here/splits/x", "");
    assert_eq!(scene.value("-a splits", "app_path"), json!(["here/splits/base.apk", "here/splits/en.apk"]));
}

#[test]
fn the_printed_flags_and_variables_repeat_the_run() {
    let scene = Scene::new().file("here/c.yml", "count: 5").variable("KEA_POLICY", "guided");
    let flags =
        "--config c.yml -d sim -d sim:files --texts \"it's, ok\" --texts '$x' -keep_app -is_harmonyos";
    let first = scene.read(&format!("{flags} --seed 9"));
    let values = |scene: &Scene, flags: &str| scene.read(flags).rows().map(|row| row.1).collect::<Vec<_>>();
    let expected = values(&scene, &format!("{flags} --seed 7"));

    let repeat = crate::settings::Repeat { seed: 7, map: None };
    let mut scene = Scene { variables: Vec::new(), ..scene };
    assert_eq!(values(&scene, &first.repeat_flags(&repeat)), expected);
    for assignment in shlex::split(&first.repeat_variables(&repeat)).unwrap() {
        let (name, value) = assignment.split_once('=').unwrap();
        scene = scene.variable(name, value);
    }
    assert_eq!(values(&scene, ""), expected);
}

#[test]
fn the_jvm_device_may_be_named_twice_and_takes_ports() {
    let scene = Scene::new();
    assert_eq!(scene.value("-d jvm,JVM", "device"), json!(["jvm", "jvm"]));
    assert_eq!(scene.value("--jvm-ports 9000,8080 --jvm-ports 9000", "jvm_ports"), json!([8080, 9000]));
    assert_says(&scene.refusal("--jvm-ports 80"), &["jvm_ports", "from 1024 to 65535"]);
    assert_says(&scene.refusal("--jvm-memory 3"), &["jvm_memory", "MB from 256"]);
    assert_says(&scene.refusal("-d jvm"), &["needs an .apk"]);
}

#[test]
fn the_simulators_apps_are_all_known_by_name() {
    let refusal = "nothing".parse::<kea_sim::Spec>().unwrap_err().to_string();
    assert!(
        refusal.contains(&format!(" {}, or", crate::settings::parse::SIMULATED_APPS.join(", "))),
        "{refusal}"
    );
}

#[test]
fn the_password_and_the_key_of_a_url_are_never_shown() {
    let url = "https://ada:hunter22@host/v1?key=sk-4471";
    let resolved = Scene::new().read(&format!("--llm-url {url}"));
    let repeat = crate::settings::Repeat { seed: 1, map: None };
    assert_eq!(resolved.repeat_flags(&repeat), r#"--llm-url="$KEA_LLM_URL" --seed=1"#);
    let slips =
        [format!("llm_url: “{url}”"), format!("llm_url:{url}\nseed: 1"), format!("llm_url: {}", &url[8..])];
    let refusals = slips.map(|text| Scene::with_config(text).refusal(""));
    for shown in
        refusals.into_iter().chain([resolved.repeat_variables(&repeat), resolved.to_json().to_string()])
    {
        assert!(!shown.contains("hunter22") && !shown.contains("sk-4471"), "{shown}");
    }
}

#[test]
fn allow_takes_kinds_and_selectors_and_reads_its_own_line_back() {
    let scene = Scene::with_config("allow: [Sign-Out, 'text(\"It''s: 3, #1\")']\nallow: money");
    assert_eq!(scene.value("", "allow"), serde_json::json!(["money", "sign_out", "text(\"It's: 3, #1\")"]));
    let allow = scene.read("").settings.allow;
    assert_eq!(Scene::with_config(allow.to_line()).read("").settings.allow, allow);
    assert_eq!(scene.value("--allow none", "allow"), serde_json::json!([]));
    assert_eq!(scene.value("--allow contact,all", "allow"), serde_json::json!(["all"]));
    super::assert_says(&scene.refusal("--allow mony"), &["--allow", "the nearest is `money`", "selector"]);
}
