use std::sync::Arc;

use super::{Frame, Input, Key, Phone};
use crate::rng::Rng;
use crate::{Spec, apps, draw};

const KEYS: [Key; 8] =
    [Key::Back, Key::Back, Key::Home, Key::Menu, Key::Recents, Key::Enter, Key::Tab, Key::Delete];

/// Any input at all, though mostly a touch on something that takes one.
fn any_input(frame: &Frame, rng: &mut Rng) -> Input {
    let views = frame.active().into_iter().flat_map(|window| window.root.walk());
    let targets: Vec<_> =
        views.filter(|view| view.flags.clickable).map(|view| view.bounds.centre()).collect();
    let at = targets.get(rng.next() as usize % targets.len().max(1)).copied().unwrap_or_default();
    let to = [(i32::MIN, i32::MAX), (at.0, 0), (0, at.1), (at.0, 5000)][rng.next() as usize % 4];
    match rng.next() % 16 {
        0 | 1 => Input::Key(KEYS[rng.next() as usize % KEYS.len()]),
        2 => Input::Swipe { from: at, to, ms: rng.next() % 500 },
        3 => Input::Drag { from: at, to },
        4 => Input::Type("a 长😀\n\u{0}".repeat(rng.next() as usize % 30)),
        5 => Input::Rotate(rng.next() as u8),
        6 => Input::Touch { at: to, hold_ms: u64::MAX },
        _ => Input::Touch { at, hold_ms: rng.next() % 500 },
    }
}

fn wander(spec: &str, look: impl Fn(usize, &Frame)) -> Vec<Arc<Frame>> {
    let spec: Spec = spec.parse().unwrap();
    let app = spec.resolve().unwrap();
    let (mut phone, mut rng) = (Phone::new(&spec, &app, crate::clock::Clock::Host), Rng::new(3));
    let step = |step: usize| {
        if step.is_multiple_of(10) {
            phone.launch(&app.manifest().package);
        }
        let frame = phone.frame();
        look(step, &frame);
        phone.receive(any_input(&frame, &mut rng));
        frame
    };
    (0..500).map(step).collect()
}

#[test]
fn on_any_screen_every_view_is_in_sight_and_can_be_drawn() {
    for (app, size) in apps::NAMES.iter().zip(["320x320", "1000x320", "321x999", "480x800"].iter().cycle()) {
        wander(&format!("{app}+size={size}"), |step, frame| {
            for view in frame.windows.iter().flat_map(|window| window.root.walk()) {
                assert!(!view.bounds.clip(frame.screen).is_empty(), "{app}: {view:?}");
            }
            if step.is_multiple_of(50) {
                assert!(draw::png(frame).ends_with(b"IEND\xAE\x42\x60\x82"));
                assert!(draw::jpeg(frame).ends_with(&[0xFF, 0xD9]));
            }
        });
    }
}

#[test]
fn on_instant_the_same_inputs_give_the_same_screens() {
    let run = || wander("notes+clock+two-stage", |_, _| {});
    let screens = run();
    assert!(screens == run());
    assert!(screens.windows(2).filter(|pair| pair[0] != pair[1]).count() > 100);
}
