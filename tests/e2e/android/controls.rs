//! Steps that control the device, and how they are undone.

use kea::internal::device::{Choice, Driver, Fault};
use kea::internal::screen::Control;
use kea::prelude::*;
use kea_sim::{Effects, Event, Link, Manifest, Page, Spec, Widget};

use super::lab::{Bench, PACKAGE};

const CAMERA: &str = "android.permission.CAMERA";

#[derive(Clone, Default)]
struct Listening(String);

impl kea_sim::App for Listening {
    fn manifest(&self) -> Manifest {
        Manifest::new(PACKAGE, "Listening").permission(CAMERA)
    }

    fn view(&self) -> Page {
        Page::new(
            ".MainActivity",
            Widget::column([Widget::text(&self.0).id("heard"), Widget::button("Look").id("look")]),
        )
    }

    fn handle(&mut self, event: Event, effects: &mut Effects) {
        match event {
            Event::Link(text) | Event::Broadcast(text) => self.0 = text.to_owned(),
            Event::Click { .. } => {
                self.0 = format!("{} {:?}", effects.has_permission(CAMERA), effects.read_shared("New/in.txt"))
            }
            _ => {}
        }
    }
}

fn listening(options: &str) -> Bench {
    Bench::of(&options.parse::<Spec>().unwrap().with_app(Listening::default()))
}

#[kea::property]
fn the_device_obeys(app: &App) {
    let hears = |text: &str| app.expect(id("heard")).to_have_text(text);
    app.open_link("notes://new?title=a b&x=$(y)");
    hears("notes://new?title=a b&x=$(y)");
    app.send_broadcast(Intent::new("org.example.SYNC"));
    hears("org.example.SYNC");
    app.put_file("New/in.txt", "é");
    app.grant("CAMERA");
    app.find(id("look")).click();
    hears("true Some(\"é\")");
    assert_eq!(
        (app.files_in("New"), app.read_file("New/in.txt")),
        (vec!["in.txt".to_owned()], Some("é".into()))
    );
    assert_eq!(app.read_file("New/none"), None);
    app.deny("CAMERA");
    app.find(id("look")).click();
    hears("false Some(\"é\")");
}

#[test]
fn links_broadcasts_files_and_permissions_reach_the_app_and_leave_nothing() {
    for options in ["+api=23", "+api=34+phone+virtual"] {
        let bench = listening(options);
        let before = bench.state();
        let ran = bench.run(module_path!(), &[("KEA_COUNT", "2"), ("KEA_POLICY", "random")]);
        assert_eq!(
            (ran.passes(), ran.failures().as_str()),
            (2, ""),
            "{:?}",
            ran.checks().collect::<Vec<_>>()
        );
        assert_eq!((bench.state(), bench.granted_permissions()), (before, vec![]));
    }
}

fn apply(driver: &mut dyn Driver, control: Control) -> Result<(), Fault> {
    driver.controls()?.apply(&control)
}

fn change_everything(driver: &mut dyn Driver) {
    for control in [
        Control::Network { on: false },
        Control::DarkTheme { on: true },
        Control::Locale { tag: "de".into() },
        Control::font_scale(1.5),
        Control::put_file("A/B/c.txt", b"c"),
        Control::Permission { name: "CAMERA".into(), granted: true },
    ] {
        apply(driver, control).unwrap();
    }
}

#[test]
fn each_change_is_undone_at_a_reset_and_by_the_run_after_a_lost_one() {
    let bench = listening("");
    let state = || (bench.state(), bench.granted_permissions());
    let before = state();
    let mut driver = bench.open_as_real(&drop).unwrap();
    let opened = state();
    change_everything(&mut *driver);
    let changed = ["global/wifi_on", "secure/ui_night_mode", "locale/org.example.lab", "system/font_scale"];
    assert_eq!(changed.map(|key| bench.settings()[key].clone()), ["0", "2", "de", "1.5"]);
    driver.controls().unwrap().undo().unwrap();
    assert_eq!((state(), driver.controls().unwrap().list_files("").unwrap()), (opened, vec![]));

    change_everything(&mut *driver);
    bench.inject(kea_sim::Fault::Unplug);
    assert_ne!(driver.close(), [""; 0]);
    bench.set_link(Link::Online);
    drop(
        Choice::at(bench.server(), bench.serial())
            .open_without_app(&bench.settings, &drop, &|| false)
            .unwrap(),
    );
    assert_eq!(state(), before);
}

#[test]
fn what_is_the_owners_is_not_replaced_or_turned_on() {
    let bench = listening("+api=28");
    bench.write_file("/sdcard/Download/mine.txt", b"mine");
    let mut driver = bench.launched();
    for (control, why) in [
        (Control::put_file("Download/mine.txt", b"kea's"), "there already"),
        (Control::DarkTheme { on: true }, "Android 10"),
        (Control::Permission { name: "READ_SMS".into(), granted: true }, "no runtime permission"),
    ] {
        assert!(
            matches!(apply(&mut *driver, control), Err(Fault::Unsupported(said)) if said.contains(why)),
            "{why}"
        );
    }
    [false, true].into_iter().for_each(|on| apply(&mut *driver, Control::Network { on }).unwrap());
    assert_eq!(
        (bench.settings().get("global/mobile_data"), &*bench.settings()["global/wifi_on"]),
        (None, "1")
    );
    drop(driver);
    assert_eq!(bench.read_file("/sdcard/Download/mine.txt").unwrap(), b"mine");
}
