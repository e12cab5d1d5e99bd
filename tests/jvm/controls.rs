//! What a step does to the device itself, and gestures of more than a tap.

use std::time::Duration;

use kea::internal::device::{Input, Stroke};
use kea::internal::screen::{Control, Point};
use kea::internal::settings::JvmDisplay;
use kea::prelude::*;

use crate::lab::Lab;

crate::cases!(
    a_change_of_appearance_makes_the_activity_anew_until_it_is_undone,
    a_link_and_a_broadcast_reach_the_app,
    a_file_is_put_read_and_taken_back,
    a_permission_that_is_taken_away_ends_the_process,
    two_fingers_and_a_slider_move,
    the_display_and_the_first_activity_can_be_chosen,
);

fn apply(lab: &mut Lab, control: Control) -> &mut Lab {
    lab.driver().controls().unwrap().apply(&control).unwrap();
    lab
}

fn undo(lab: &mut Lab) -> &mut Lab {
    lab.driver().controls().unwrap().undo().unwrap();
    lab.launch().forget()
}

fn a_change_of_appearance_makes_the_activity_anew_until_it_is_undone() {
    let mut lab = Lab::after(&[]);
    apply(&mut lab, Control::DarkTheme { on: true }).says_among(&["create"], "Main2.create(Main1)");
    apply(&mut lab, Control::Locale { tag: "pt-BR".to_owned() });
    apply(&mut lab, Control::font_scale(1.5)).forget();
    lab.run("device appearance").says("dark=true pt-BR font=1.5 width=411");
    undo(&mut lab).run("device appearance").says("dark=false en-US font=1.0 width=411");
}

fn a_link_and_a_broadcast_reach_the_app() {
    let mut lab = Lab::after(&[]);
    let declared = lab.driver().controls().unwrap().declared_intents();
    assert!(declared.iter().any(|it| it.to_string().contains("lab://open")), "{declared:?}");
    apply(&mut lab, Control::Start { intent: Intent::link("lab://open/7?a=b") }).shows("A1").forget();
    lab.run("device intent").says("lab://open/7?a=b");
    let intent = Intent::to(".Components$Receiver").action("kea.lab.PING");
    assert!(apply(&mut lab, Control::Broadcast { intent }).said().join(" ").contains("PING"));
}

fn a_file_is_put_read_and_taken_back() {
    let mut lab = Lab::after(&[]);
    apply(&mut lab, Control::put_file("Download/in.txt", "é".as_bytes())).run("device file").says("é");
    let read = |lab: &mut Lab| lab.driver().controls().unwrap().read_file("Download/in.txt").unwrap();
    assert_eq!(read(&mut lab), Some("é".into()));
    assert_eq!(read(undo(&mut lab)), None);
}

fn a_permission_that_is_taken_away_ends_the_process() {
    let contacts = |granted| Control::Permission { name: "READ_CONTACTS".to_owned(), granted };
    let mut lab = Lab::after(&["count"]);
    apply(&mut lab, contacts(true)).run("other check").says("permission=0 rationale=false");
    apply(lab.press(Key::Home), contacts(false)).launch().forget();
    lab.run("count").says_among(&["memory"], "memory=1 disk=2");
}

fn two_fingers_and_a_slider_move() {
    let mut lab = Lab::after(&["device slider"]);
    let slider = lab.find(class("SeekBar"));
    let at = Point { x: 500, y: slider.bounds().top + 5 };
    lab.send(Input::SetProgress { at, slider, share: 0.75 }).says("progress=75");
    let finger = |from, to| Stroke {
        from: Point { x: from, y: 1200 },
        to: Point { x: to, y: 1200 },
        start: Duration::ZERO,
        lasting: Duration::from_millis(300),
    };
    lab.run("device fingers").forget();
    lab.send(Input::Strokes(vec![finger(500, 100), finger(600, 1000)])).says("spread=100 spread=900");
}

fn the_display_and_the_first_activity_can_be_chosen() {
    let mut lab = Lab::with(|settings| {
        settings.jvm_display = JvmDisplay::Tablet;
        settings.launch_activity = Some(".Activities$A".to_owned());
    });
    lab.shows("A1").run("device appearance").says("dark=false en-US font=1.0 width=800");
}
