//! What Android puts over an app each time that it comes to the front, until somebody agrees.

use super::Phone;
use super::system_ui::Prompt;
use crate::Widget;

const FULL_SCREEN_SEEN: &str = "secure/immersive_mode_confirmations";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FirstUse {
    /// How to leave a full screen. Back does not close it.
    FullScreen,
    /// The warning that an app targets an old Android.
    OldTarget,
    /// The review of such an app's permissions. Refusing it ends the app.
    Review,
}

impl Phone {
    pub(super) fn ask_on_first_use(&mut self, package: &str) {
        let setting = |key| self.settings.get(key).map_or("", String::as_str);
        let is_full = self.api < 30 && setting("global/policy_control") == "immersive.full=*";
        let old = self.packages.get(package).filter(|app| self.api >= 29 && app.target_sdk < 23);
        let unless_agreed = |kind| (kind, old.is_some_and(|app| !app.agreed.contains(&kind)));
        let due = [
            (FirstUse::FullScreen, is_full && setting(FULL_SCREEN_SEEN) != "confirmed"),
            unless_agreed(FirstUse::OldTarget),
            unless_agreed(FirstUse::Review),
        ];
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
            FirstUse::OldTarget => {
                let message = Widget::text("This app was built for an older version of Android.");
                ("android", Widget::alert("", message.id("android:id/message"), ["OK"]))
            }
            FirstUse::Review => {
                let message =
                    Widget::text("Choose what to allow this app to access").id("permissions_message");
                let buttons = [
                    Widget::button("Cancel").id("cancel_button"),
                    Widget::button("Continue").id("continue_button"),
                ];
                (self.permission_controller(), Widget::column([message, Widget::row(buttons)]))
            }
        }
    }

    pub(super) fn answer_first_use(&mut self, package: &str, kind: FirstUse, button: &str) {
        match (kind, button) {
            (FirstUse::FullScreen, "ok") => {
                drop(self.settings.insert(FULL_SCREEN_SEEN.into(), "confirmed".into()))
            }
            (FirstUse::OldTarget, "button1") | (FirstUse::Review, "continue_button") => {
                self.packages.get_mut(package).into_iter().for_each(|app| app.agreed.push(kind));
            }
            (FirstUse::Review, _) => self.end(package),
            _ => {}
        }
    }
}
