//! The settler on a scripted phone, in made-up time.

use super::*;
use crate::screen::sketch::sketch;

const DUMP_MS: u64 = 70;

struct Phone {
    settler: Settler,
    start: Instant,
    now_ms: u64,
    /// `(from when, widgets)`, in order.
    screens: Vec<(u64, String)>,
}

impl Phone {
    /// A phone that has shown reactions of 100 ms so far.
    fn new() -> Self {
        let (start, wait_timeout) = (Instant::now(), Duration::from_secs(5));
        let settler = Settler::new(Reactions::new(None, wait_timeout), wait_timeout, false, start);
        let mut phone = Self { settler, start, now_ms: 0, screens: vec![(0, "Text #start".into())] };
        phone.settle(Pace::Quiet);
        for turn in 0..20 {
            phone.input(&[(100, ["Text #left", "Text #right"][turn % 2])]);
            phone.settle(Pace::Quiet);
        }
        phone
    }

    fn at(&self) -> Instant {
        self.start + Duration::from_millis(self.now_ms)
    }

    fn input(&mut self, reactions: &[(u64, &str)]) {
        self.settler.sent(self.at(), true);
        self.screens
            .extend(reactions.iter().map(|(delay, widgets)| (self.now_ms + delay, widgets.to_string())));
    }

    /// The widgets that it settled on, and the dumps that it took.
    fn settle(&mut self, pace: Pace) -> (String, u32) {
        let shown = |phone: &Self, at| phone.screens.iter().rfind(|(from, _)| *from <= at).unwrap().1.clone();
        let mut dumps = 0;
        while !self.settler.is_settled(pace) {
            let (began, screen) = (self.at(), sketch(&format!("Frame\n  {}", shown(self, self.now_ms))));
            self.now_ms += DUMP_MS;
            self.settler.saw(screen, began, self.at());
            dumps += 1;
        }
        (shown(self, self.now_ms - DUMP_MS), dumps)
    }
}

#[test]
fn a_stale_dump_is_not_believed() {
    let mut phone = Phone::new();
    phone.input(&[(130, "Text #next")]);
    assert_eq!(phone.settle(Pace::Quick), ("Text #next".into(), 4));
}

#[test]
fn exploring_skips_the_second_dump_of_a_layout_that_has_always_stayed() {
    let mut phone = Phone::new();
    phone.input(&[(100, "Text #left")]);
    assert_eq!(phone.settle(Pace::Quick), ("Text #left".into(), 3));
    assert_eq!(phone.settle(Pace::Still).1, 1);
}

#[test]
fn a_late_input_lands_before_the_check_that_follows() {
    let mut phone = Phone::new();
    phone.input(&[(300, "Text #late")]);
    assert_eq!(phone.settle(Pace::Quick).0, "Text #right");
    phone.input(&[(350, "Text #later")]);
    assert_eq!(phone.settle(Pace::Quick).0, "Text #late");
    assert_eq!(phone.settle(Pace::Still).0, "Text #later");
}

#[test]
fn judging_waits_for_a_spinner_to_go_but_only_once_for_one_that_never_does() {
    let mut phone = Phone::new();
    phone.input(&[(100, "Spinner #loading progress"), (2000, "Text #rows")]);
    assert_eq!(phone.settle(Pace::Quiet).0, "Text #rows");
    phone.input(&[(100, "Spinner #endless progress")]);
    assert!(phone.settle(Pace::Quiet).1 > 70);
    phone.input(&[]);
    assert!(phone.settle(Pace::Quiet).1 < 10);
}

#[test]
fn a_screen_that_never_stops_moving_is_given_up_on() {
    let mut phone = Phone::new();
    let frames: Vec<(u64, String)> =
        (0..400).map(|frame| (frame * 50, format!("Text #frame{frame}"))).collect();
    phone.input(&frames.iter().map(|(at, widgets)| (*at, widgets.as_str())).collect::<Vec<_>>());
    assert!(phone.settle(Pace::Quick).1 < 25);
    assert!(phone.settle(Pace::Quiet).1 < 80);
}

#[test]
fn care_waits_for_a_reaction_that_is_later_than_any_so_far() {
    let mut phone = Phone::new();
    phone.settler.set_careful(true);
    phone.input(&[(1500, "Text #late")]);
    assert_eq!(phone.settle(Pace::Quiet).0, "Text #late");
}

#[test]
fn a_slide_of_many_frames_is_waited_out_every_time() {
    let mut phone = Phone::new();
    for _ in 0..2 {
        let frames: Vec<(u64, String)> =
            (0..10).map(|frame| (100 + frame * 50, format!("Button #save [0,{frame}0][90,200]"))).collect();
        phone.input(&frames.iter().map(|(at, widgets)| (*at, widgets.as_str())).collect::<Vec<_>>());
        assert_eq!(phone.settle(Pace::Still).0, "Button #save [0,90][90,200]");
    }
}

#[test]
fn a_control_that_has_always_reacted_is_waited_for_until_it_once_does_not() {
    let mut phone = Phone::new();
    let mut touch = |reactions: &[(u64, &str)]| {
        phone.settler.name_next_control(7);
        phone.input(reactions);
        phone.settle(Pace::Still)
    };
    touch(&[(100, "Text #first")]);
    assert!(touch(&[]).1 > 40);
    assert!(touch(&[]).1 < 10);
}
