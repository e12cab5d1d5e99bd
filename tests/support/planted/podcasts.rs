use super::Draw::*;
use super::Step::*;
use super::{Bug, Kind};

pub const BUGS: &[Bug] = &[
    // The form is one tap away.
    Bug {
        name: "name-escaped",
        app: "podcasts",
        kind: Kind::TextHandling,
        test: "new_feed_has_its_name",
        message: "to have the text",
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[Click(r#"desc("Add a feed")"#), Check("new_feed_has_its_name", &[Pick("Rock & Roll")])],
    },
    // Only a feed that is added has no episodes. That takes two steps, and ends on its page.
    Bug {
        name: "empty-feed-crash",
        app: "podcasts",
        kind: Kind::Crash,
        test: "kea::no_crash",
        message: "IndexOutOfBoundsException",
        needs_setting_and_data: false,
        has_main_path: false,
        steps: &[
            Click(r#"desc("Add a feed")"#),
            Check("new_feed_has_its_name", &[]),
            Click(r#"text("Play latest")"#),
        ],
    },
    // Two to the player, and one to change the speed.
    Bug {
        name: "speed-resets",
        app: "podcasts",
        kind: Kind::LostState,
        test: "next_episode_keeps_the_speed",
        message: "Playback speed",
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[
            Click(r#"text("Deep Field")"#),
            Click(r#"text("Play latest")"#),
            Click(r#"desc("Playback speed")"#),
            Check("next_episode_keeps_the_speed", &[]),
        ],
    },
    // Two to the player, and three for the timer, whose field starts empty.
    Bug {
        name: "timer-lost",
        app: "podcasts",
        kind: Kind::LostState,
        test: "next_episode_keeps_the_sleep_timer",
        message: "Stops in",
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[
            Click(r#"text("Deep Field")"#),
            Click(r#"text("Play latest")"#),
            Click(r#"desc("Sleep timer")"#),
            SetText("editable(true)", "15"),
            Click(r#"text("Start")"#),
            Check("next_episode_keeps_the_sleep_timer", &[]),
        ],
    },
    // Two to queue an episode and three to unsubscribe, which returns to the first screen. The queue is two away.
    Bug {
        name: "orphan-in-queue",
        app: "podcasts",
        kind: Kind::Stale,
        test: "queued_episode_plays",
        message: r#"desc("Pause")"#,
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[
            Click(r#"text("Deep Field")"#),
            Click(r#"desc("Add to queue")"#),
            Click(r#"desc("More")"#),
            Click(r#"text("Unsubscribe")"#),
            Click(r#"text("Confirm")"#),
            Click(r#"desc("Open navigation menu")"#),
            Click(r#"text("Queue")"#),
            Check("queued_episode_plays", &[]),
        ],
    },
    // Four for the setting, one to a show, two to queue and download an episode, and one to the queue.
    Bug {
        name: "queued-twice",
        app: "podcasts",
        kind: Kind::SettingsInteract,
        test: "nothing_is_queued_twice",
        message: "queued twice",
        needs_setting_and_data: true,
        has_main_path: true,
        steps: &[
            Click(r#"desc("Open navigation menu")"#),
            Click(r#"text("Settings")"#),
            Click("checkable(true).nth(1)"),
            Back,
            Click(r#"text("Deep Field")"#),
            Click(r#"desc("Add to queue")"#),
            Click(r#"desc("Download")"#),
            Click(r#"desc("Open queue")"#),
        ],
    },
];
