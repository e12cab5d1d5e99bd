use super::Draw::*;
use super::Step::*;
use super::{Bug, Kind, Step};

const MORE: Step = Click(r#"desc("More options")"#);
const UP: Step = Click(r#"desc("Navigate up")"#);

pub const BUGS: &[Bug] = &[
    // The check applies on the first screen.
    Bug {
        name: "search-minds-case",
        app: "notes",
        kind: Kind::TextHandling,
        test: "search_ignores_case",
        message: r#"id("results")"#,
        needs_setting_and_data: false,
        has_main_path: false,
        steps: &[Check("search_ignores_case", &[Pick("Groceries")])],
    },
    // The check does not apply on the first screen, and search is one tap away.
    Bug {
        name: "search-lost-on-rotation",
        app: "notes",
        kind: Kind::LostState,
        test: "search_survives_rotation",
        message: r#"id("query")"#,
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[Click(r#"id("search")"#), Check("search_survives_rotation", &[])],
    },
    // The check does not apply on the first screen, and the editor is one tap away.
    Bug {
        name: "draft-lost-in-background",
        app: "notes",
        kind: Kind::LostState,
        test: "draft_survives_the_background",
        message: r#"id("body")"#,
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[Click(r#"id("add")"#), Check("draft_survives_the_background", &[])],
    },
    // Likewise; the check types the two spaces itself.
    Bug {
        name: "spaces-count-as-words",
        app: "notes",
        kind: Kind::TextHandling,
        test: "words_are_counted",
        message: r#"id("word_count")"#,
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[Click(r#"id("add")"#), Check("words_are_counted", &[Int(2)])],
    },
    // The tags are one tap away, and the sample notes have both #work and #workout.
    Bug {
        name: "tag-removed-by-prefix",
        app: "notes",
        kind: Kind::TextHandling,
        test: "removing_a_tag_keeps_the_others",
        message: r#"id("count")"#,
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[Click(r#"id("nav_tags")"#), Check("removing_a_tag_keeps_the_others", &[Pick("#work")])],
    },
    // Only the editor's menu opens the dialog, and no check ends in the editor unless it starts there.
    Bug {
        name: "null-reminder",
        app: "notes",
        kind: Kind::TextHandling,
        test: "no_raw_null",
        message: "raw null",
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[Click(r#"id("add")"#), MORE, Click(r#"text("Info")"#)],
    },
    // Choosing the order takes two taps.
    Bug {
        name: "sorted-delete-hits-other",
        app: "notes",
        kind: Kind::WrongItem,
        test: "deleted_note_is_gone",
        message: "to be gone",
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[
            Click(r#"id("sort")"#),
            Click(r#"text("Title")"#),
            Check("deleted_note_is_gone", &[Pick("Bike repair")]),
        ],
    },
    // The trash starts empty: one step fills it, and another opens the tags.
    Bug {
        name: "tag-counts-trash",
        app: "notes",
        kind: Kind::Stale,
        test: "tag_counts_its_notes",
        message: r#"id("count")"#,
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[
            Check("deleted_note_is_gone", &[Pick("Tomato soup")]),
            Click(r#"id("nav_tags")"#),
            Check("tag_counts_its_notes", &[Pick("#recipes")]),
        ],
    },
    // One step fills the trash, and two open it.
    Bug {
        name: "stale-trash",
        app: "notes",
        kind: Kind::Stale,
        test: "restored_note_leaves_the_trash",
        message: r#"id("count")"#,
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[
            Check("deleted_note_is_gone", &[]),
            MORE,
            Click(r#"text("Trash")"#),
            Check("restored_note_leaves_the_trash", &[]),
        ],
    },
    // Only the editor's menu shares, and a new note is blank.
    Bug {
        name: "share-blank-crash",
        app: "notes",
        kind: Kind::Crash,
        test: "kea::no_crash",
        message: "NullPointerException",
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[Click(r#"id("add")"#), MORE, Click(r#"text("Share")"#)],
    },
    // A setting takes four steps, there and back, and no check changes one. Archiving takes two; a swipe takes one,
    // but needs a second setting.
    Bug {
        name: "sync-archive-crash",
        app: "notes",
        kind: Kind::SubProcessCrash,
        test: "kea::no_crash",
        message: "No remote folder",
        needs_setting_and_data: true,
        has_main_path: false,
        steps: &[
            MORE,
            Click(r#"text("Settings")"#),
            Click(r#"text("Sync")"#),
            UP,
            LongClick(r#"text("Groceries")"#),
            Click(r#"text("Move to archive")"#),
        ],
    },
    // Four for the setting, and four for the first lock, which asks for a password. No check locks a note.
    Bug {
        name: "cards-show-locked-text",
        app: "notes",
        kind: Kind::SettingsInteract,
        test: "locked_notes_show_no_text",
        message: "locked note shows its text",
        needs_setting_and_data: true,
        has_main_path: true,
        steps: &[
            MORE,
            Click(r#"text("Settings")"#),
            Click(r#"text("Large cards")"#),
            UP,
            LongClick(r#"text("Groceries")"#),
            Click(r#"text("Lock")"#),
            SetText(r#"id("password")"#, "sesame"),
            Click(r#"text("OK")"#),
        ],
    },
    // Four for the setting and two to open a checklist, since no sample is one. Rows and items agree until one is
    // ticked.
    Bug {
        name: "tick-hits-other",
        app: "notes",
        kind: Kind::WrongItem,
        test: "ticked_item_is_ticked",
        message: r#"id("item")"#,
        needs_setting_and_data: true,
        has_main_path: true,
        steps: &[
            MORE,
            Click(r#"text("Settings")"#),
            Click(r#"text("Ticked items last")"#),
            UP,
            Click(r#"text("Groceries")"#),
            Click(r#"id("toggle_checklist")"#),
            Click(r#"text("Bread")"#),
            Check("ticked_item_is_ticked", &[Pick("Apples")]),
        ],
    },
];
