//! What Android puts over an app as it comes to the front or starts an activity, until somebody answers.

use super::Phone;
use super::system_ui::Prompt;
use crate::{Quirk, Widget};

const FULL_SCREEN_SEEN: &str = "secure/immersive_mode_confirmations";
pub(crate) const AUTOFILL_SERVICE: &str = "secure/autofill_service";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FirstUse {
    /// How to leave a full screen. Back does not close it.
    FullScreen,
    /// The warning that an app targets an old Android.
    OldTarget,
    /// The review of such an app's permissions. Refusing it ends the app.
    Review,
    /// The warning that its libraries are not aligned. Agreeing stores nothing.
    PageSize,
    /// A password manager's offer.
    SavePassword,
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

    /// `had_password` is whether one was typed on the page that is left.
    pub(super) fn ask_on_new_activity(&mut self, package: &str, had_password: bool) {
        let is_system = self.packages.get(package).is_some_and(|app| app.system);
        let has_manager = self.settings.get(AUTOFILL_SERVICE).is_some_and(|service| service.contains('/'));
        let due = [
            (FirstUse::PageSize, self.quirks.contains(&Quirk::PageSizeWarning) && !is_system),
            (FirstUse::SavePassword, had_password && has_manager),
        ];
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
            FirstUse::PageSize => {
                let message = Widget::text("This app isn’t 16 KB compatible. ELF alignment check failed.");
                ("android", Widget::alert("", message.id("android:id/message"), ["OK"]))
            }
            FirstUse::SavePassword => {
                let buttons = [
                    Widget::button("No thanks").id("autofill_save_no"),
                    Widget::button("Save").id("autofill_save_yes"),
                ];
                ("android", Widget::column([Widget::heading("Save password?"), Widget::row(buttons)]))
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
