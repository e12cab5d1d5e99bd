//! The order of callbacks, as "The activity lifecycle" and the reference of `Activity` give it from Android 9.

use kea::prelude::*;

use crate::lab::Lab;

crate::cases!(
    the_old_activity_stops_after_the_new_one_has_resumed,
    home_and_recents_stop_the_activity_and_bring_the_same_one_back,
    back_keeps_the_root_launcher_activity,
    a_translucent_activity_only_pauses_the_one_behind,
    rotation_makes_the_activity_anew_from_its_saved_state,
    a_stopped_activity_is_made_anew_only_when_it_is_shown_again,
    config_changes_spares_the_activity_only_if_it_names_the_size_too,
    the_display_faces_the_way_that_the_activity_in_front_asks,
);

fn the_old_activity_stops_after_the_new_one_has_resumed() {
    let mut lab = Lab::installed();
    lab.launch().says("Main1.create Main1.start Main1.resume");
    lab.run("start A").says("Main1.pause A1.create A1.start A1.resume Main1.stop Main1.save");
    assert_eq!(lab.driver().activity().unwrap().unwrap(), "kea.lab.Activities$A");
    lab.run("finish").says("A1.pause Main1.restart Main1.start Main1.resume A1.stop A1.destroy");
}

fn home_and_recents_stop_the_activity_and_bring_the_same_one_back() {
    let (left, back) = ("A1.pause A1.stop A1.save", "A1.restart A1.start A1.resume");
    let mut lab = Lab::after(&["start A"]);
    assert!(!lab.press(Key::Home).says(left).screen().shows_app());
    lab.launch().says(back);
    lab.press(Key::Recents).says(left).tap(text("Lab")).says(back).backs_through("A1 Main1");
}

/// Android 12's change "Root launcher activities are no longer finished on Back press".
fn back_keeps_the_root_launcher_activity() {
    let mut lab = Lab::after(&[]);
    lab.press(Key::Back).says("Main1.pause Main1.stop Main1.save");
    lab.launch().says("Main1.restart Main1.start Main1.resume");
}

fn a_translucent_activity_only_pauses_the_one_behind() {
    let mut lab = Lab::after(&[]);
    lab.run("start Glass").says("Main1.pause Glass1.create Glass1.start Glass1.resume");
    lab.press(Key::Back).says("Glass1.pause Main1.resume Glass1.stop Glass1.destroy");
    lab.run("start Glass").forget().press(Key::Home).says_among(&["Main"], "Main1.stop Main1.save");
    lab.launch().says_among(&["Main"], "Main1.restart Main1.start").shows("Glass2");
}

fn rotation_makes_the_activity_anew_from_its_saved_state() {
    let mut lab = Lab::after(&[]);
    lab.try_fill("query", "kept").unwrap();
    lab.rotate(Orientation::Landscape).says(
        "Main1.pause Main1.stop Main1.save Main1.destroy Main2.create(Main1) Main2.start Main2.restore Main2.resume",
    );
    let screen = lab.screen();
    assert!(
        screen.orientation() == Orientation::Landscape && screen.bounds().width() > screen.bounds().height()
    );
    assert_eq!(lab.find(desc("query")).text(), "kept");
}

fn a_stopped_activity_is_made_anew_only_when_it_is_shown_again() {
    let mut lab = Lab::after(&["start A"]);
    lab.rotate(Orientation::Landscape).says_among(&["Main"], "");
    lab.press(Key::Back).says_among(&["Main1.destroy", "create"], "Main1.destroy Main2.create(Main1)");
}

/// `Configuration.ORIENTATION_PORTRAIT` is 1, and `ORIENTATION_LANDSCAPE` is 2.
fn config_changes_spares_the_activity_only_if_it_names_the_size_too() {
    let mut lab = Lab::after(&["start Flexible"]);
    lab.rotate(Orientation::Landscape).says("Flexible1.config(2)");
    assert!(lab.find(desc("query")).bounds().width() > lab.screen().bounds().height());
    lab.rotate(Orientation::Portrait).says("Flexible1.config(1)");
    lab.run("start Half").rotate(Orientation::Landscape).shows("Half2");
}

fn the_display_faces_the_way_that_the_activity_in_front_asks() {
    let mut lab = Lab::after(&["start Upright"]);
    assert_eq!(lab.rotate(Orientation::Landscape).says("").screen().orientation(), Orientation::Portrait);
    lab.rotate(Orientation::Portrait).run("start Wide").shows("Wide1");
    assert_eq!(lab.screen().orientation(), Orientation::Landscape);
    assert_eq!(lab.press(Key::Back).shows("Upright1").screen().orientation(), Orientation::Portrait);
    // `SCREEN_ORIENTATION_LANDSCAPE` is 0.
    assert_eq!(lab.run("orient 0").shows("Upright2").screen().orientation(), Orientation::Landscape);
}
