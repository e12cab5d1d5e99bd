use std::fs;
use std::path::Path;

use serde_json::json;

use crate::rng::Rng;
use crate::{Input, Key, Simulator, Spec};

fn start(folder: &Path) -> std::io::Result<Simulator> {
    let sim = Simulator::start(&Spec::default().app(folder.to_str().unwrap()))?;
    sim.device.phone().launch(sim.package());
    Ok(sim)
}

/// `a` leads to `b` by the label inside its button, and nothing leads to `c`.
fn write_recording(folder: &Path) {
    fs::create_dir(folder.join("states")).unwrap();
    for name in ["a", "b", "c"] {
        let views = json!([
            {"view_str": "0", "package": "x.y", "bounds": [[0, 0], [480, 800]], "children": [1]},
            {"view_str": "1", "bounds": [[0, 100], [480, 200]], "children": [2], "clickable": true},
            {"view_str": "2", "bounds": [[0, 100], [200, 200]], "text": name},
        ]);
        let state = json!({"state_str": name, "foreground_activity": format!("x.y/.{name}"), "views": views});
        fs::write(folder.join(format!("states/{name}.json")), state.to_string()).unwrap();
    }
    let graph = json!({
        "app_package": "x.y",
        "nodes": [{"id": "c"}, {"id": "b"}, {"id": "a", "label": "a\n<FIRST>"}],
        "edges": [{"from": "a", "to": "b", "events": [{"event_id": 1, "event_str": "TouchEvent(state=a, view=2)"}]}],
    });
    fs::write(folder.join("utg.js"), format!("\u{feff}var utg = \r\n{graph};\r\n")).unwrap();
}

#[test]
fn inputs_follow_the_graph_and_back_retraces_it() {
    let folder = tempfile::tempdir().unwrap();
    write_recording(folder.path());
    let sim = start(folder.path()).unwrap();
    let screens =
        || sim.recorded_screens().into_iter().map(|screen| (screen.id, screen.visited)).collect::<Vec<_>>();
    assert_eq!(screens(), [("a".into(), true), ("b".into(), false)]);
    let after = |input| {
        sim.device.input(input);
        sim.device.phone().front().map(|app| app.page.activity.clone())
    };
    assert_eq!(after(Input::Touch { at: (400, 500), hold_ms: 0 }).unwrap(), ".a");
    assert_eq!(after(Input::Touch { at: (400, 150), hold_ms: 0 }).unwrap(), ".b");
    assert_eq!(after(Input::Key(Key::Back)).unwrap(), ".a");
    assert_eq!(after(Input::Key(Key::Back)), None);
    assert!(screens()[1].1);
}

#[test]
fn a_bad_folder_is_named_with_its_fault() {
    let cycle = r#"{"state_str": "b", "views": [{"children": [0]}]}"#;
    let cases = [
        ("utg.js", None, "utg.js: No such file"),
        ("utg.js", Some("var utg = {"), "utg.js: EOF"),
        ("states/b.json", None, "no file for the screen b"),
        ("states/b.json", Some(""), "b.json: EOF"),
        ("states/b.json", Some(cycle), "screen b are not a tree"),
    ];
    for (file, contents, cause) in cases {
        let folder = tempfile::tempdir().unwrap();
        write_recording(folder.path());
        let path = folder.path().join(file);
        contents.map_or_else(|| fs::remove_file(&path), |contents| fs::write(&path, contents)).unwrap();
        let message = start(folder.path()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_screen_of_the_real_recordings_can_be_reached_by_touch() {
    let corpus = std::env::var("KEA_CORPUS").unwrap();
    for (name, screens) in [("a2dp-volume-api25", 16), ("album-api24", 20)] {
        let sim = start(&Path::new(&corpus).join("recorded-apps").join(name)).unwrap();
        assert_eq!(sim.recorded_screens().len(), screens);
        let mut rng = Rng::new(1);
        let all_visited = (0..50_000).any(|step| {
            let mut phone = sim.device.phone();
            if step % 500 == 0 {
                phone.clear(sim.package());
            }
            phone.launch(sim.package());
            let frame = phone.frame();
            let views = frame.active().unwrap().root.walk();
            let views: Vec<_> = views.filter(|view| view.flags.listens || view.flags.swipeable).collect();
            let view = views.get(rng.next() as usize % (views.len() + 1));
            phone.receive(view.map_or(Input::Key(Key::Back), |view| {
                let ((x, y), choice) = (view.bounds.centre(), rng.next() as usize % 4);
                let to = [(x - 99, y), (x + 99, y), (x, y - 99), (x, y + 99)][choice];
                if view.flags.swipeable {
                    Input::Swipe { from: (x, y), to, ms: 300 }
                } else {
                    Input::Touch { at: (x, y), hold_ms: if choice == 0 { 600 } else { 0 } }
                }
            }));
            step % 100 == 0 && sim.recorded_screens().iter().all(|screen| screen.visited)
        });
        assert!(all_visited, "{:#?}", sim.recorded_screens());
    }
}
