//! The steps of published crashes, each as the main path of a suite of its own.

mod notepad {
    use kea::prelude::*;

    #[kea::main_path]
    fn send_a_note() -> Steps {
        Steps::new()
            .press(Key::Menu)
            .click(text("Add Note"))
            .set_text(id("body"), "milk")
            .click(id("confirm"))
            .long_click(text("milk"))
            .click(text("Send Note"))
    }
}

mod transistor {
    use kea::prelude::*;

    #[kea::main_path]
    fn add_a_station_with_no_address() -> Steps {
        Steps::new().click(id("menu_add")).click(id("button1"))
    }
}

mod photo_manager {
    use kea::prelude::*;

    #[kea::main_path]
    fn open_the_settings() -> Steps {
        Steps::new().click(desc("More options")).click(text("Settings"))
    }
}

mod diary_picture {
    use kea::prelude::*;

    #[kea::main_path]
    fn delete_a_picture() -> Steps {
        Steps::new()
            .click(text("Sleeping"))
            .click(id("fab_attach_picture"))
            .click(id("shutter_button"))
            .click(id("btn_done"))
            .click(text("Cinema"))
            .click(desc("Open Navigation"))
            .click(text("Diary"))
            .long_click(id("picture"))
            .click(id("button1"))
    }
}
