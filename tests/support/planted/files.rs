use super::Draw::*;
use super::Step::*;
use super::{Bug, Kind, Step};

const MORE: Step = Click(r#"desc("More options")"#);
const UP: Step = Click(r#"desc("Navigate up")"#);

pub const BUGS: &[Bug] = &[
    // The check applies on the first screen.
    Bug {
        name: "rename-overwrites",
        app: "files",
        kind: Kind::MissingCheck,
        test: "taken_name_is_refused",
        message: r#"id("textinput_error")"#,
        needs_setting_and_data: false,
        has_main_path: false,
        steps: &[Check("taken_name_is_refused", &[])],
    },
    // No sample's name starts with another's, or with one that a check can give, so two names have to be given.
    Bug {
        name: "delete-by-prefix",
        app: "files",
        kind: Kind::WrongItem,
        test: "only_the_deleted_entry_goes",
        message: r#"id("item_count")"#,
        needs_setting_and_data: false,
        has_main_path: false,
        steps: &[
            Check("created_entry_is_listed", &[Pick("tax")]),
            Check("created_entry_is_listed", &[Pick("tax return")]),
            Check("only_the_deleted_entry_goes", &[Pick("tax")]),
        ],
    },
    // No sample is empty, so one step makes a file, and three open it as an image.
    Bug {
        name: "empty-image-crash",
        app: "files",
        kind: Kind::NativeCrash,
        test: "kea::no_crash",
        message: "libimagecodec.so",
        needs_setting_and_data: false,
        has_main_path: false,
        steps: &[
            Check("created_entry_is_listed", &[Pick("tax"), Bool(false)]),
            LongClick(r#"text("tax")"#),
            Click(r#"text("Open as")"#),
            Click(r#"text("Image")"#),
        ],
    },
    // Three to open search, build the index with a query and leave; one change; two to search again. Restarting
    // drops the index.
    Bug {
        name: "stale-search-index",
        app: "files",
        kind: Kind::Stale,
        test: "search_finds_what_exists",
        message: r#"id("result_count")"#,
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[
            Click(r#"id("search")"#),
            SetText(r#"id("search_src_text")"#, "t"),
            UP,
            Check("created_entry_is_listed", &[Pick("tax")]),
            Click(r#"id("search")"#),
            Check("search_finds_what_exists", &[Pick("t")]),
        ],
    },
    // Two to mark a favourite, and one to have it inside a folder in sight (going in and out takes two). Then the
    // rename, the tab and the check.
    Bug {
        name: "favourite-left-behind",
        app: "files",
        kind: Kind::Stale,
        test: "favourites_exist",
        message: "does not exist",
        needs_setting_and_data: false,
        has_main_path: true,
        steps: &[
            LongClick(r#"text("todo.txt")"#),
            Click(r#"text("Add to favourites")"#),
            Check("moved_entry_leaves_its_folder", &[Pick("todo.txt"), Pick("/sdcard/Music")]),
            Check("renamed_entry_has_its_new_name", &[Pick("tax"), Pick("Music")]),
            Click(r#"id("tab_favourites")"#),
            Check("favourites_exist", &[]),
        ],
    },
    // A setting takes four steps, there and back, and the analyser two.
    Bug {
        name: "analyser-hangs",
        app: "files",
        kind: Kind::Anr,
        test: "kea::no_anr",
        message: "",
        needs_setting_and_data: false,
        has_main_path: false,
        steps: &[
            MORE,
            Click(r#"text("Settings")"#),
            Click(r#"text("Show hidden files")"#),
            UP,
            MORE,
            Click(r#"text("Storage analyser")"#),
        ],
    },
    // Four for the setting. No sample has a name that a check can give, so one has to be given, deleted and given
    // again.
    Bug {
        name: "bin-holds-name",
        app: "files",
        kind: Kind::SettingsInteract,
        test: "created_entry_is_listed",
        message: r#"id("item_count")"#,
        needs_setting_and_data: true,
        has_main_path: true,
        steps: &[
            MORE,
            Click(r#"text("Settings")"#),
            Click(r#"text("Use the recycle bin")"#),
            UP,
            Check("created_entry_is_listed", &[Pick("tax")]),
            Check("only_the_deleted_entry_goes", &[Pick("tax")]),
            Check("created_entry_is_listed", &[Pick("tax")]),
        ],
    },
];
