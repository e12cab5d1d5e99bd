//! What Android puts over an app each time that it comes to the front, until somebody agrees.

use super::Phone;
use super::system_ui::Prompt;
use crate::Widget;

const FULL_SCREEN_SEEN: &str = "secure/immersive_mode_confirmations";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FirstUse {
    /// How to leave a full screen. Back does not close it.
    FullScreen,
}

impl Phone {
    pub(super) fn ask_on_first_use(&mut self, package: &str) {
        let setting = |key| self.settings.get(key).map_or("", String::as_str);
        let is_full = self.api < 30 && setting("global/policy_control") == "immersive.full=*";
        let due = [(FirstUse::FullScreen, is_full && setting(FULL_SCREEN_SEEN) != "confirmed")];
        self.prompts.retain(|prompt| !matches!(prompt, Prompt::FirstUse { .. }));
        let kinds = due.into_iter().filter(|(_, is_due)| *is_due);
        self.prompts.extend(kinds.map(|(kind, _)| Prompt::FirstUse { package: package.into(), kind }));
    }

    /// The package of its window, and its content.
    pub(super) fn first_use_prompt(&self, kind: FirstUse) -> (&'static str, Widget) {
        match kind {
            FirstUse::FullScreen => {
                let title = Widget::heading("Viewing full screen").id("immersive_cling_title");
                ("android", Widget::column([title, Widget::button("Got it").id("ok")]))
            }
        }
    }

    pub(super) fn answer_first_use(&mut self, kind: FirstUse, button: &str) {
        if (kind, button) == (FirstUse::FullScreen, "ok") {
            self.settings.insert(FULL_SCREEN_SEEN.into(), "confirmed".into());
        }
    }
}
