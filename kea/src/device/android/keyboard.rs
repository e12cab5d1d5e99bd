//! What can be known of the on-screen keyboard.

use std::sync::LazyLock;

use regex::Regex;

use crate::screen::{Bounds, Node, Point, Screen, Widget};

/// The keyboard's copy of the app's field. It shows only while the keyboard fills the display, as in landscape.
const FULL_SCREEN_FIELD: &str = "android:id/inputExtractEditText";
/// As Gboard names it.
const ACTION_KEY: &str = "key_pos_ime_action";

static RECTANGLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\((-?[0-9]+),(-?[0-9]+),(-?[0-9]+),(-?[0-9]+)\)").expect("this pattern is valid")
});

pub fn fills(screen: &Screen) -> bool {
    screen.nodes().any(|node| node.id() == FULL_SCREEN_FIELD)
}

/// Where the keys are, if these are the widgets of a keyboard that fills the display.
pub fn full_screen_keys<'a>(mut window: impl Iterator<Item = &'a Widget> + Clone) -> Option<Bounds> {
    let field = window.clone().find(|widget| widget.id == FULL_SCREEN_FIELD)?;
    Some(window.find(|widget| widget.id == "android:id/inputArea").unwrap_or(field).bounds)
}

pub fn action_key(screen: &Screen) -> Option<Point> {
    screen.nodes().filter(|node| node.widget().bare_id() == ACTION_KEY).find_map(|key: Node| key.tap_point())
}

/// Where the keyboard takes touches, from `dumpsys window windows`. A hidden one keeps its last region.
pub fn region(windows: &str) -> Option<Bounds> {
    let is_shown = |window: &&str| {
        window.lines().next().is_some_and(|title| title.trim_end().ends_with(" InputMethod}:"))
            && window.contains("mViewVisibility=0x0")
            && window.contains("mHasSurface=true")
            && !window.contains("isVisible=false")
    };
    let (_, rest) = windows.split("Window #").find(is_shown)?.split_once("touchable region=")?;
    let parts = RECTANGLE.captures_iter(rest.lines().next()?).filter_map(|found| {
        let [left, top, right, bottom] =
            found.extract().1.map(|side| side.parse::<i16>().ok().map(i32::from));
        Some(Bounds::new(left?, top?, right?, bottom?))
    });
    // A floating keyboard also has a strip at the bottom.
    parts.filter(|part| !part.is_empty()).max_by_key(|part| part.area())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_keyboard_that_shows_has_a_region() {
        let dump = "  Window #0 Window{1 u0 NavigationBar0}:\n    mViewVisibility=0x0 mHasSurface=true\n    \
            touchable region=SkRegion((0,0,900,900))\n  Window #1 Window{2 u0 InputMethod}:\n    mViewVisibility=0x0\n    \
            touchable region=SkRegion((0,2100,1080,2200)(300,1200,1000,1900))\n    mHasSurface=true\n    isVisible=true\n";
        assert_eq!(region(dump), Some(Bounds::new(300, 1200, 1000, 1900)));
        for (shown, hidden) in
            [("0x0\n", "0x8\n"), ("isVisible=true", "isVisible=false"), ("Method}", "MethodDialog}")]
        {
            assert_eq!(region(&dump.replace(shown, hidden)), None, "{hidden}");
        }
    }
}
