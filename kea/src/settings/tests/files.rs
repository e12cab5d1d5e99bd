//! `config.yml`, as people write it.

use std::path::Path;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use serde_json::json;

use super::{Scene, assert_says};
use crate::settings::{AppSource, KEYS, Sources, System, read};

const CLEAN: &str =
    "app_path: com.example.app\ndevice: R58M\npolicy: guided\nkeep_app: true\ntexts:\n  - café\n";

fn values(contents: impl AsRef<[u8]>) -> Vec<String> {
    let scene = Scene::with_config(contents);
    scene.read("").rows().map(|(name, value, _)| format!("{name}: {}", scene.tidy(&value))).collect()
}

fn refusal(contents: impl AsRef<[u8]>) -> String {
    Scene::with_config(contents).refusal("")
}

#[test]
fn a_file_means_the_same_however_it_is_saved_or_typed() {
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        format!("\u{feff}{CLEAN}").into_bytes(),
        utf16,
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace('\n', "  \n\n").into(),
        format!("---\n{CLEAN}...\n").into(),
        [b"# r\xe9glages in Latin-1\n", CLEAN.as_bytes()].concat(),
        format!("{CLEAN}seed:\ncount: ~\nproperties:\n#  - old.py\navoid: []\noutput_dir: ''\n").into(),
        "Package_Name: 'com.example.app'\nTARGET: [R58M]\npolicy: Guided\nkeep-app: Yes\ntexts: café".into(),
        "{apk: com.example.app, device serial: R58M, policy: GUIDED, keep_app: on, texts: [café], env: macOS}".into(),
    ];
    for variant in variants {
        assert_eq!(values(&variant), values(CLEAN), "{}", String::from_utf8_lossy(&variant));
    }
    assert_ne!(values(CLEAN), values(""));
    assert_eq!(values("# nothing yet\n"), values(""));
}

#[test]
fn a_serial_that_looks_like_a_number_stays_as_typed() {
    for serial in
        ["0012345", "12345", "1e10", "0x1F", "1.50", "127.0.0.1:5555", "123456789012345678901234567890"]
    {
        assert_eq!(Scene::with_config(format!("device: {serial}")).value("", "device"), serial);
        assert_eq!(Scene::with_config(format!("device: [a, {serial}]")).value("", "device")[1], serial);
    }
}

#[test]
fn every_mistake_is_named_with_its_line_and_the_nearest_right_word() {
    let message =
        refusal("# mine\npolcy: random\nsystem: harmony\nweights:\n  click: 2\n  rotat: 0\ncount: 1,000");
    let lines: Vec<&str> = message.lines().collect();
    assert_says(lines[0], &["config.yml:2:", "`polcy`", "nearest is `policy`"]);
    assert_says(lines[1], &["config.yml:3:", "nearest is `harmonyos`"]);
    assert_says(lines[2], &["config.yml:6:", "nearest is `rotate`"]);
    assert_says(lines[3], &["config.yml:7:", "`1,000` is not a whole number"]);
}

#[test]
fn an_ambiguous_file_is_refused_with_the_cause() {
    let cases: [(&[u8], &[&str]); 15] = [
        (b"apk: a.apk\npackage: com.b", &[":2:", "sets app_path again, after line 1"]),
        (b"seed: 1\npolicy:guided\ncount: 2", &[":2:", "space after the colon"]),
        (b"policy = guided", &[":1:", "in place of `=`"]),
        ("policy：guided\nseed: 1".as_bytes(), &[":1:", "full-width colon"]),
        (b"texts:\n\t- a", &[":2:", "replace the tab"]),
        ("device: “R58M”".as_bytes(), &[":1:", "curly quotes"]),
        (b"texts: [caf\xe9]", &[":1:", "save the file as UTF-8"]),
        (b"- policy: guided", &["key: value"]),
        (b"policy: [random, guided]", &["one value, not a list"]),
        (b"avoid:\n  - Log out", &[":2:", "not a selector", r#"text("Log out")"#]),
        (b"avoid:\n  - text(\"a: b\")", &[":2:", "single quotes"]),
        (b"avoid:\n  - when: id(\"a\")", &["needs `widget`, `activity` or both"]),
        (b"weights: {check: 2}", &["from 0 to 1"]),
        (b"llm_api_key: hunter2", &["from the environment"]),
        (b"policy: \"\\e[2J\"", &["\\u{1b}[2J"]),
    ];
    for (contents, parts) in cases {
        assert_says(&refusal(contents), parts);
    }
}

#[test]
fn a_file_past_the_limits_is_refused() {
    assert_says(&refusal("#".repeat(256 * 1024 + 1)), &["at most 256 KiB"]);
    assert_says(&refusal(format!("texts: {}", "[".repeat(200_000))), &["brackets"]);
    let laughs = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect::<String>();
    assert_says(&refusal(format!("a0: &a0 [x]\n{laughs}")), &["limit"]);
}

#[test]
fn rules_and_weights_take_each_of_their_forms() {
    let scene = Scene::with_config(
        "avoid:\n  - text(\"Pay, now\")\n  - activity: Checkout\n  - {Widget: 'id(\"ok\")', when: 'text(\"Sure?\")'}\n\
         weights:\n  rotate: off\n  long-click: 3\n",
    );
    let rules = json!([
        {"widget": "text(\"Pay, now\")", "activity": null, "when": null},
        {"widget": null, "activity": "Checkout", "when": null},
        {"widget": "id(\"ok\")", "activity": null, "when": "text(\"Sure?\")"},
    ]);
    assert_eq!(scene.value("", "avoid"), rules);
    let weights = scene.value("--weights check=0.25,back=2", "weights");
    let chosen =
        ["rotate", "long_click", "check", "back", "click"].map(|kind| weights[kind].as_f64().unwrap());
    assert_eq!(chosen, [0.0, 3.0, 0.25, 2.0, 1.0]);
}

#[test]
fn what_is_shown_can_be_written_back_as_a_file() {
    let scene =
        Scene::with_config(format!("{CLEAN}avoid: 'id(\"a\")'\nagent: off\nrestart_every: 0\nmap: off"));
    let shown =
        |scene: &Scene| scene.read("").rows().map(|(name, value, _)| format!("{name}: {value}\n")).collect();
    let first: String = shown(&scene);
    assert_eq!(shown(&scene.file("config.yml", &first)), first);
}

#[test]
fn no_file_of_shuffled_pieces_causes_a_panic() {
    let pieces = [
        "-", "- ", ": ", "\n", "\n  ", "[", "]", "{", "}", "'", "0", "-1", "1e400", ".nan", "~", "&a ", "*a",
        "!t ", "é",
    ];
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut scene = Scene::new();
    let mut loaded = 0;
    for _ in 0..600 {
        let value: String = (0..rng.random_range(1..6)).map(|_| *pieces.choose(&mut rng).unwrap()).collect();
        scene = scene.file("config.yml", format!("{}: {value}", KEYS.choose(&mut rng).unwrap().name));
        loaded += usize::from(read(&Sources { package_dir: scene.path(""), ..Sources::default() }).is_ok());
    }
    assert!((40..560).contains(&loaded), "{loaded} loaded");
}

#[test]
#[ignore = "needs the corpus"]
fn python_keas_files_load() {
    let folder = Path::new(&std::env::var("KEA_CORPUS").unwrap()).join("configs");
    let mut loaded = 0;
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let scene = Scene::with_config(std::fs::read(&path).unwrap());
        if path.to_string_lossy().contains("llipengda") {
            assert_says(&scene.refusal(""), &["config.yml:8:", "`enhance` is not one of"]);
            continue;
        }
        let settings = scene.read("-load_config").settings;
        let Some(AppSource::Files(files)) = &settings.app else { panic!("no app in {path:?}") };
        assert_eq!(settings.system == System::HarmonyOs, files[0].ends_with("example/orangeMall.hap"));
        assert_eq!((settings.restart_every, settings.count), (Some(100), Some(2000)));
        assert!(settings.properties.iter().all(|path| path.extension().is_some_and(|end| end == "py")));
        loaded += 1;
    }
    assert_eq!(loaded, 7);
}
