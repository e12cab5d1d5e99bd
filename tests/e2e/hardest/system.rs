//! Properties that use gestures, keys, or what the system shows around the app.

use std::time::Duration;

use kea::prelude::*;
use kea_sim::{Event, Widget};

use super::toy::{Item, State, Toy, button, optional};
use super::{verify, verify_with};

/// As omninotes_801: `up` from an icon, a swipe, a wait for something to pass, and the recent apps.
mod swipe_and_recents {
    use super::*;

    #[kea::property(when = |s| s.has(desc("Locked")))]
    fn swiped_note_stays_archived(app: &App) {
        let title = app.find(desc("Locked")).up(id("title")).text();
        app.find(text(&title)).swipe(Direction::Right);
        app.expect(text("Undo")).to_be_gone();
        app.press(Key::Recents);
        assert!(!app.screen().shows_app());
        app.resume();
        app.expect(id("heading")).to_exist();
        app.expect(text(title)).to_be_gone();
    }

    #[test]
    fn a_check_swipes_and_goes_through_the_recent_apps() {
        let view = |state: &State| {
            let row = |item: &Item| {
                let lock = (!item.extra.is_empty()).then(|| Widget::image("Locked"));
                Widget::column([Widget::text(&item.name).id("title")]).child(lock).swipeable()
            };
            [Widget::heading("Notes").id("heading"), state.list(row)]
                .into_iter()
                .chain(optional("", &state.entry))
                .collect()
        };
        let toy =
            Toy::new(&[("Open", ""), ("Secret", "locked")], view, |state, event, effects| match event {
                Event::Swipe { key, direction: kea_sim::Direction::Right, .. } => {
                    if !state.faulty {
                        state.items.remove(key);
                    }
                    state.entry = "Undo".into();
                    effects.after(Duration::from_secs(2), "undo ends");
                }
                Event::Timer(_) => state.entry.clear(),
                _ => {}
            });
        verify(module_path!(), toy);
    }
}

/// As markor_552: the status bar's clock, read on both sides so that the minute cannot turn in between.
mod status_bar {
    use super::*;

    #[kea::property]
    fn file_is_stamped_with_the_time(app: &App) {
        let clock = app.find(id("com.android.systemui:id/clock"));
        let (before, stamp, after) = (clock.text(), app.find(id("modified")).text(), clock.text());
        app.assume(before == after);
        assert!(stamp.trim_start_matches('0').starts_with(&before), "it is {before}, not {stamp}");
    }

    #[test]
    fn a_selector_reads_the_system_clock() {
        let view = |state: &State| {
            vec![if state.faulty { Widget::text("01:00:00") } else { Widget::clock() }.id("modified")]
        };
        verify(module_path!(), Toy::new(&[], view, |_, _, _| {}));
    }
}

/// As simpletask_520: the last of more than twelve rows, at the end of a main path of 45 steps.
mod long_path {
    use super::*;

    #[kea::main_path]
    fn fifteen_tasks() -> Steps {
        (1..=15).fold(Steps::new(), |steps, number| {
            steps.click(id("add")).set_text(id("task"), format!("task {number}")).click(id("save"))
        })
    }

    #[kea::property(when = |s| s.count(id("title")) > 12)]
    fn last_task_survives_the_recent_apps(app: &App) {
        let last = app.find(id("title")).last().text();
        app.press(Key::Recents);
        app.press(Key::Home);
        app.resume();
        app.expect(id("title").last()).to_have_text(last);
    }

    #[test]
    fn a_main_path_is_built_by_a_loop() {
        let view = |state: &State| match state.page {
            "" => vec![button("add"), state.list(|item| Widget::row([Widget::text(&item.name).id("title")]))],
            _ => vec![Widget::field(&state.entry).id("task"), button("save")],
        };
        let toy = Toy::new(&[], view, |state, event, _| match event {
            Event::Click { id: "add", .. } => state.page = "Add",
            Event::Click { id: "save", .. } => {
                state.add(&state.entry.clone(), "");
                state.page = "";
            }
            Event::Foreground if state.faulty => state.items.truncate(12),
            _ => {}
        });
        verify_with(module_path!(), toy, &[("KEA_POLICY", "guided"), ("KEA_COUNT", "46")]);
    }
}

/// As transistor_363: an action in the notification shade, and then a look at the app.
mod shade {
    use super::*;

    #[kea::property(when = |s| s.has(id("play")))]
    fn notification_stops_the_radio(app: &App) {
        app.find(id("play")).click();
        app.open_notifications();
        app.find(text("Tap to stop")).click();
        app.expect(id("status")).to_have_text("Stopped");
    }

    #[test]
    fn a_check_acts_in_the_notification_shade() {
        let view = |state: &State| vec![Widget::text(&state.entry).id("status"), button("play")];
        let toy = Toy::new(&[], view, |state, event, effects| match event {
            Event::Click { .. } => {
                state.entry = "Playing".into();
                effects.notify(1, "Radio", "Tap to stop");
            }
            Event::Notification { .. } if !state.faulty => state.entry = "Stopped".into(),
            _ => {}
        });
        verify(module_path!(), toy);
    }
}

/// As ankidroid_7286 and 8235, antennapod_3209 and transistor_234: a web page's id, a drag by fractions, a
/// sibling's child, and a fling on a row.
mod web_page {
    use super::*;

    #[kea::property(when = |s| s.has(id("qa").text("Question")))]
    fn gestures_turn_the_card(app: &App) {
        app.drag((0.5, 0.8), (0.5, 0.3));
        app.expect(id("qa")).to_have_text("Answer");
        app.find(text("Deck").sibling(id("cards")).child(id("card"))).fling(Direction::Left);
        app.expect(id("qa")).to_have_text("Question");
    }

    #[test]
    fn a_check_drags_and_flings_over_a_web_page() {
        let view = |state: &State| {
            let side = Widget::text(if state.items[0].marked { "Answer" } else { "Question" }).id("qa");
            let cards =
                Widget::row([Widget::text("Card 1").id("card").swipeable().grow()]).id("cards").grow();
            vec![Widget::row([Widget::text("Deck"), cards]), Widget::web([side]).tag("page").swipeable()]
        };
        let toy = Toy::new(&[("", "")], view, |state, event, _| match event {
            Event::Swipe { id: "page", direction: kea_sim::Direction::Up, .. } => {
                state.items[0].marked = true
            }
            Event::Swipe { id: "card", direction: kea_sim::Direction::Left, .. } => {
                state.items[0].marked = state.faulty
            }
            _ => {}
        });
        verify(module_path!(), toy);
    }
}
