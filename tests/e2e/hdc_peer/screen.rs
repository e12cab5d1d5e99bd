//! `uitest`: layouts, input and screenshots.

use std::collections::BTreeSet;
use std::thread;

use kea_sim::{Fault, Input, Key, Profile, Simulator};
use serde_json::Value;

use super::fixture::{BUNDLE, Hdc, bounds, corpus, find, get, launched, spec, start, until, walk};

fn windows(top: &Value) -> &[Value] {
    top["children"].as_array().unwrap()
}

fn after_tapping(id: &str, api: u32) -> Value {
    let sim = launched(spec().api(api));
    sim.tap("id", id);
    sim.dump()
}

fn last_input(sim: &Simulator) -> Input {
    sim.input_log().pop().unwrap().input
}

/// Each window's type, whether it is the system's, and how it meets the others and the screen.
fn arrangement(top: &Value) -> Vec<(&str, &str, [bool; 4])> {
    let (screen, app) = (bounds(top), bounds(&windows(top)[0]));
    let describe = |window| {
        let owner = if get(window, "abilityName").is_empty() { get(window, "bundleName") } else { "app" };
        let [_, upper, _, lower] = bounds(window);
        (get(window, "type"), owner, [upper == 0, lower == app[1], upper == app[3], lower == screen[3]])
    };
    windows(top).iter().map(describe).collect()
}

/// Each attribute's name, with its value's form: digits are `0`, and free text is left out.
fn shape(node: &Value) -> BTreeSet<(String, String)> {
    let form = |name: &str, value: &str| match (name, value) {
        (_, "true" | "false") => "flag".into(),
        ("bounds" | "origBounds" | "hashcode" | "hostWindowId" | "accessibilityId" | "opacity", _) => {
            regex::Regex::new(r"-?\d+").unwrap().replace_all(value, "0").into_owned()
        }
        _ => String::new(),
    };
    let attributes = node["attributes"].as_object().unwrap();
    attributes.iter().map(|(name, value)| (name.clone(), form(name, value.as_str().unwrap()))).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn layouts_have_the_shape_of_real_ones() {
    let real = |name| serde_json::from_str::<Value>(&corpus(&format!("layout_{name}.json"))).unwrap();
    let (ours, demo) = (launched(spec().api(29)).dump(), real("uitest_demo"));
    assert_eq!(shape(&ours), shape(&demo));
    for (ours, real) in windows(&ours).iter().zip(windows(&demo)) {
        assert_eq!(shape(ours), shape(real));
        let inner = shape(&real["children"][0]);
        walk(ours)[1..].iter().for_each(|node| assert_eq!(shape(node), inner));
    }
    for (id, name) in [
        ("caught", "login"),
        ("name", "keyboard"),
        ("secret", "secure_keyboard"),
        ("permit", "permission_dialog"),
    ] {
        assert_eq!(arrangement(&after_tapping(id, 29)), arrangement(&real(name)), "{name}");
    }
    let way_to_prompt = |top: &Value| {
        let modal = windows(top)[0]["children"].as_array().unwrap().last().unwrap();
        assert!(["允许", "禁止"].iter().all(|text| find(modal, "text", text).is_some()));
        walk(modal)[..4].iter().map(|node| get(node, "type").to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(way_to_prompt(&after_tapping("permit", 29)), way_to_prompt(&real("permission_dialog")));
    let clock =
        |top: &Value| get(&find(top, "id", "TimeView_Text_timeText").unwrap()["children"][0], "text").len();
    assert_eq!(clock(&ours), clock(&real("login")));
}

#[test]
fn a_dump_is_one_line_with_sorted_keys_in_a_file_that_stays() {
    let sim = launched(spec());
    sim.tap("id", "ask");
    let said = sim.sh("uitest dumpLayout; uitest dumpLayout -a");
    let paths: Vec<_> = said.lines().map(|line| line.strip_prefix("DumpLayout saved to:").unwrap()).collect();
    assert_ne!(paths[0], paths[1]);
    let json = String::from_utf8(sim.read_file(paths[0]).unwrap()).unwrap();
    let top: Value = serde_json::from_str(&json).unwrap();
    assert!(!json.contains('\n'));
    for attributes in json.split(r#""attributes":{"#).skip(1) {
        let pairs = attributes.split("},\"children").next().unwrap().split("\",\"");
        assert!(pairs.map(|pair| pair.split("\":").next()).is_sorted(), "{attributes}");
    }
    assert!(find(&top, "text", "\"a\"\n").is_some());
    serde_json::from_slice::<Value>(&sim.read_file(paths[1]).unwrap()).unwrap();
    assert!(sim.sh("uitest dumpLayout -p /system/x.json").starts_with("DumpLayout failed:Error path:"));
}

#[test]
fn a_dialog_is_in_the_window_of_the_page_beneath_it() {
    let top = after_tapping("ask", 34);
    let app = &windows(&top)[0];
    assert_eq!(windows(&top).len(), 2);
    assert!(find(&app["children"][0], "id", "ask").is_some());
    assert_eq!(get(&app["children"][1], "type"), "Dialog");
    assert!(find(&app["children"][1], "id", "button1").is_some());
}

#[test]
fn the_keyboard_shrinks_the_apps_window() {
    let top = after_tapping("name", 34);
    let keyboard = find(&top, "bundleName", "com.huawei.hmos.inputmethod").unwrap();
    assert!(walk(&windows(&top)[0]).iter().all(|node| bounds(node)[3] <= bounds(keyboard)[1]));
}

#[test]
fn a_permission_prompt_can_be_answered_unless_its_contents_are_hidden() {
    let sim = launched(spec());
    sim.tap("id", "permit");
    sim.tap("text", "允许");
    assert_eq!(sim.text_of("name"), "granted: true");
    let sim = launched(spec().seed(1));
    sim.tap("id", "permit");
    assert_eq!(walk(find(&sim.dump(), "type", "UIExtensionComponent").unwrap()).len(), 1);
}

#[test]
fn a_dump_that_overlaps_another_fails() {
    let sim = launched(spec());
    sim.inject(Fault::AgentHangs);
    thread::scope(|scope| {
        let first = scope.spawn(|| sim.sh("uitest dumpLayout"));
        until(|| sim.stats().dumps == 1);
        let second = sim.sh("uitest dumpLayout; echo $?");
        assert!(first.is_finished() || second.ends_with("reply timeout\n1\n"), "{second}");
    });
    assert_eq!(get(&windows(&sim.dump())[0], "bundleName"), BUNDLE);
}

#[test]
fn spoiled_dumps_pass() {
    for fault in [Fault::AgentKilled, Fault::AgentDisconnected, Fault::EmptyDumps, Fault::CutDumps] {
        let sim = launched(spec());
        let is_whole = || {
            sim.sh("uitest dumpLayout -p /data/local/tmp/d");
            let top = serde_json::from_slice(&sim.read_file("/data/local/tmp/d").unwrap());
            top.is_ok_and(|top| !windows(&top).is_empty())
        };
        sim.inject(fault);
        assert!(!is_whole(), "{fault}");
        assert!(is_whole() || is_whole(), "{fault}");
    }
}

#[test]
fn an_input_whose_reply_is_lost_still_lands() {
    let sim = launched(spec());
    sim.inject(Fault::LostReply);
    assert_eq!(sim.sh("uitest uiInput keyEvent Home; echo $?"), "");
    assert_eq!(sim.foreground(), None);
}

#[test]
fn bad_arguments_send_nothing() {
    let sim = launched(spec());
    for (arguments, reason) in [
        ("click 0 5", "Please confirm that the coordinate"),
        ("swipe 5 5 5 -1", "Please confirm that the coordinate"),
        ("keyEvent back", "Invalid parameters."),
        ("text two words", "The number of parameters is incorrect."),
        ("rotate 1", "Invalid parameters."),
        ("click", "Missing parameter."),
    ] {
        let said = sim.sh(&format!("uitest uiInput {arguments}; echo $?"));
        assert!(said.starts_with(reason) && said.ends_with("\n1\n"), "{arguments}: {said}");
    }
    assert_eq!(sim.stats().inputs, 0);
    assert!(launched(spec().api(29)).sh("uitest uiInput text a").starts_with("Invalid parameters."));
}

#[test]
fn a_swipes_last_number_is_a_velocity() {
    let sim = launched(spec());
    let swipe = |ms| Input::Swipe { from: (500, 2000), to: (500, 1400), ms };
    assert_eq!(sim.sh("uitest uiInput swipe 500 2000 500 1400 2000"), "No Error\n");
    assert_eq!(last_input(&sim), swipe(300));
    assert_ne!(sim.text_of("row"), "row 0");
    assert!(sim.sh("uitest uiInput swipe 500 2000 500 1400 100").contains("velocity out of range"));
    assert_eq!(last_input(&sim), swipe(1000));
}

#[test]
fn the_edges_of_the_screen_navigate() {
    let sim = launched(spec());
    sim.sh("uitest uiInput click 540 2390");
    assert_eq!(sim.foreground().as_deref(), Some(BUNDLE));
    sim.sh("uitest uiInput swipe 540 2390 540 1500 3000");
    assert_eq!(last_input(&sim), Input::Key(Key::Home));
    sim.sh("uitest uiInput swipe 1075 1200 500 1200 3000");
    assert_eq!(last_input(&sim), Input::Key(Key::Back));
}

#[test]
fn typing_appends_and_what_has_no_key_is_pasted() {
    let sim = launched(spec());
    sim.sh("uitest uiInput inputText 500 120 'a b'; uitest uiInput text 购物; uitest uiInput text ''");
    assert_eq!((sim.text_of("name").as_str(), last_input(&sim)), ("a b购物", Input::Key(Key::Paste)));
    sim.sh("uitest uiInput keyEvent 2055");
    assert_eq!(sim.text_of("name"), "a b购");
    sim.sh("uitest uiInput keyEvent 2072 2017; uitest uiInput keyEvent 2055");
    assert_eq!(sim.text_of("name"), "");
    sim.tap("id", "secret");
    sim.sh("uitest uiInput text abc");
    assert_eq!(sim.text_of("secret"), "***");
}

#[test]
fn a_sleeping_screen_says_no_error_until_it_is_woken_and_swiped() {
    let sim = launched(spec());
    sim.inject(Fault::ScreenLock);
    assert_eq!(sim.sh("uitest uiInput inputText 500 120 lost"), "No Error\n");
    assert!(sim.sh("hidumper -s PowerManagerService -a -s").contains("Current State: SLEEP"));
    assert!(sim.sh(&format!("aa start -b {BUNDLE} -a EntryAbility")).contains("10106102"));
    assert_eq!(sim.sh("power-shell wakeup"), "WakeupDevice is called\n");
    assert!(sim.sh("hidumper -s ScreenlockService -a -all").contains("screenLocked  \t\ttrue"));
    sim.sh("uitest uiInput swipe 540 2350 540 600 6000");
    assert_eq!(sim.text_of("name"), "");
}

#[test]
fn screenshots_go_to_files_and_screen_cap_does_not_truncate() {
    let sim = start(spec().size(320, 640));
    sim.write_file("/data/local/tmp/s.png", &vec![7; 1 << 20]);
    assert_eq!(
        sim.sh("uitest screenCap -p /data/local/tmp/s.png"),
        "ScreenCap saved to /data/local/tmp/s.png\n"
    );
    let png = sim.read_file("/data/local/tmp/s.png").unwrap();
    assert!(png.starts_with(b"\x89PNG") && png.len() == 1 << 20);
    assert!(sim.sh("snapshot_display -f /data/local/tmp/s.jpg").starts_with("error:"));
    assert!(
        sim.sh("snapshot_display -f /data/local/tmp/s.jpeg").ends_with("as jpeg, width: 320, height: 640\n")
    );
    assert!(sim.read_file("/data/local/tmp/s.jpeg").unwrap().starts_with(b"\xFF\xD8"));
}

#[test]
fn instant_repeats_exactly_and_phone_has_a_floor() {
    let transcript = || {
        let sim = launched(spec());
        sim.tap("id", "script");
        sim.launch();
        (sim.dump(), sim.sh("uitest dumpLayout; hilog -x; hidumper -s 1201 -a '-p Faultlogger -l -d'"))
    };
    assert_eq!(transcript(), transcript());
    assert_eq!(start(spec().profile(Profile::Phone)).stats().floor.as_millis(), 650);
}
