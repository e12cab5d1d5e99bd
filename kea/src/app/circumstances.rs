use super::RecentActions;
use super::load_times::Reading;

/// What else happened during a step. These are facts; the engine's judge says what they mean.
#[derive(Clone, Debug, Default)]
pub struct Circumstances {
    /// The screens that a precondition or a read believed.
    pub readings: Vec<Reading>,
    /// Those that led to a check.
    pub actions_before: RecentActions,
    /// For each action, whether its page had had the time that it is known to take.
    pub were_loaded: Vec<bool>,
    /// The package of a window that came over the app unasked.
    pub covered_by: Option<String>,
    pub prompts_answered: u32,
    /// A target was on the page, but out of reach, or beneath a widget that took its touch.
    pub is_target_hidden: bool,
    /// kea looked for so long that a notice went by itself.
    pub has_outwaited_notice: bool,
    /// A turn or a trip to the home screen that did not happen.
    pub undone: Option<&'static str>,
    /// Where user code last called kea.
    pub call_site: Option<CallSite>,
    /// A recorded value was not of the kind that is drawn now.
    pub has_misfit_draw: bool,
    /// Where the first value was drawn that had not been recorded.
    pub first_new_draw: Option<CallSite>,
}

#[derive(Clone, Copy, Debug)]
pub struct CallSite {
    pub file: &'static str,
    pub line: u32,
}
