//! Guesses what each root of an XML dump is, and which is in front.
//!
//! The dump names no layer, type or active window, and lists its roots in any order. It does leave out
//! windows that a modal one hides, so the rest is decided from packages, ids and shapes.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::root::{Known, Root, SYSTEM_UI};
use crate::screen::{Bounds, Flag, Widget, WindowKind};

/// Front to back.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Alert,
    Permission,
    OverApp,
    App,
    BehindApp,
    Overlay,
}

/// The display, and the windows as [`Layout`](crate::screen::Layout) wants them.
pub fn arrange(
    roots: &[(usize, Vec<&Widget>)],
    known: &Known,
    turned: bool,
) -> (Bounds, Vec<(usize, WindowKind, Bounds)>) {
    let roots: Vec<Root> =
        roots.iter().filter_map(|(position, widgets)| Root::new(*position, widgets)).collect();
    let display = display(&roots, known, turned);
    let app = known.app.as_deref().or_else(|| likely_app(&roots, known, display));
    let own = roots.iter().filter(|root| Some(root.package) == app && !root.has_id("android:id/inputArea"));
    let scene = Scene { known, display, app, app_area: own.map(|root| root.bounds).reduce(union) };
    let mut placed: Vec<_> = roots.iter().map(|root| (root, scene.place(root))).collect();
    if placed.iter().all(|(_, (layer, ..))| *layer == Layer::Overlay) {
        // With nothing else there, something large is where the user is, however blank.
        let large = placed.iter_mut().filter(|(root, (_, kind, _))| {
            *kind == WindowKind::Bar && root.package != SYSTEM_UI && !is_strip(root.bounds, display)
        });
        large.for_each(|(root, place)| *place = (Layer::OverApp, WindowKind::Foreign, root.bounds));
    }
    // A popup is smaller than what it lies on. The content settles ties, so that the order in the XML never does.
    let key = |(root, (layer, ..)): &(&Root, (Layer, WindowKind, Bounds))| {
        (*layer, root.bounds.area(), root.bounds.top, root.bounds.left)
    };
    placed.sort_by(|a, b| key(a).cmp(&key(b)).then_with(|| a.0.tie_break().cmp(&b.0.tie_break())));
    (display, placed.into_iter().map(|(root, (_, kind, bounds))| (root.position, kind, bounds)).collect())
}

fn display(roots: &[Root], known: &Known, turned: bool) -> Bounds {
    let (width, height) = known.size.map_or((0, 0), |(w, h)| if turned { (h, w) } else { (w, h) });
    // A foldable changes its size in mid-run. Roots are clipped to the display, unless they lie wholly off it.
    let is_on = |bounds: &Bounds| known.size.is_none() || bounds.left < width && bounds.top < height;
    let all =
        roots.iter().map(|root| root.bounds).filter(is_on).fold(Bounds::new(0, 0, width, height), union);
    Bounds::new(0, 0, all.right, all.bottom)
}

fn likely_app<'a>(roots: &[Root<'a>], known: &Known, display: Bounds) -> Option<&'a str> {
    let apps = roots.iter().filter(|root| {
        let is_strip = roots.len() > 1 && is_strip(root.bounds, display);
        !matches!(root.package, SYSTEM_UI | "android")
            && !root.is_keyboard(known)
            && !root.is_permission()
            && !is_strip
    });
    apps.max_by_key(|root| (!root.is_home(known), root.bounds.area(), root.package)).map(|root| root.package)
}

struct Scene<'a> {
    known: &'a Known,
    display: Bounds,
    app: Option<&'a str>,
    app_area: Option<Bounds>,
}

impl Scene<'_> {
    fn place(&self, root: &Root) -> (Layer, WindowKind, Bounds) {
        let is_own = Some(root.package) == self.app;
        if is_own && !root.has_id("android:id/inputArea") {
            self.place_own(root)
        } else if root.is_keyboard(self.known) {
            (Layer::Overlay, WindowKind::Keyboard, self.keys(root))
        } else if root.is_alert() {
            (Layer::Alert, WindowKind::Alert, self.display)
        } else if root.asks_consent() {
            (Layer::Permission, WindowKind::Permission, self.display)
        } else if root.package == SYSTEM_UI {
            self.place_system(root)
        } else {
            self.place_other(root)
        }
    }

    fn place_own(&self, root: &Root) -> (Layer, WindowKind, Bounds) {
        let is_tiny = self.app_area.is_some_and(|area| root.bounds.area() * 50 < area.area());
        // A text cursor's handle is a window, which comes and goes by itself.
        if is_tiny && root.content().next().is_none() {
            return bar(root.bounds);
        }
        (Layer::App, WindowKind::App, root.bounds)
    }

    /// The status bar, the shade and the lock screen may be one window, as large as the display.
    fn place_system(&self, root: &Root) -> (Layer, WindowKind, Bounds) {
        if is_strip(root.bounds, self.display) {
            return bar(root.bounds);
        }
        let covers = (Layer::OverApp, WindowKind::Foreign, root.bounds);
        let fills = root.bounds.area() * 2 > self.display.area();
        let is_shade = |widget: &&Widget| {
            ["notification_stack_scroller", "notification_panel"].contains(&widget.bare_id())
                || widget.bare_id().starts_with("keyguard")
        };
        if fills && root.widgets.iter().any(is_shade) {
            return covers;
        }
        let used = root.content().reduce(union).unwrap_or_default();
        let is_heads_up = root.bounds.top <= 0 && used.bottom * 3 <= self.display.height();
        if is_strip(used, self.display) || is_heads_up {
            bar(used)
        } else if root.content().all(|bounds| self.is_at_an_edge(bounds)) {
            bar(Bounds::default())
        } else if self.app_area.is_some() && self.floats(root.bounds) {
            bar(root.bounds)
        } else {
            covers
        }
    }

    fn place_other(&self, root: &Root) -> (Layer, WindowKind, Bounds) {
        let is_home = root.is_home(self.known);
        let foreign = |layer| (layer, WindowKind::Foreign, root.bounds);
        // On tablets and newer phones the launcher draws the navigation bar.
        if is_strip(root.bounds, self.display) && (is_home || self.app_area.is_some()) {
            return bar(root.bounds);
        }
        let Some(app_area) = self.app_area else {
            return if is_home {
                foreign(Layer::BehindApp)
            } else if self.floats(root.bounds) {
                bar(root.bounds)
            } else {
                foreign(Layer::OverApp)
            };
        };
        if is_home || root.bounds.intersection(app_area).is_empty() {
            foreign(Layer::BehindApp)
        } else if !root.widgets.iter().any(|widget| widget.flags.has(Flag::Clickable)) {
            bar(Bounds::default())
        } else if self.floats(root.bounds) {
            bar(root.bounds)
        } else {
            foreign(Layer::OverApp)
        }
    }

    /// A chat bubble, a volume slider or a video in a corner, as against a dialog, which is centred.
    fn floats(&self, bounds: Bounds) -> bool {
        let off_centre = (bounds.center().x - self.display.center().x).abs() > self.display.width() / 8;
        let is_small = bounds.area() * 4 < self.display.area();
        is_small && (off_centre || bounds.area() * 50 < self.display.area())
    }

    fn is_at_an_edge(&self, bounds: Bounds) -> bool {
        let margin = self.display.width().max(self.display.height()) / 14;
        let Bounds { left, top, right, bottom } = self.display;
        bounds
            .intersection(Bounds::new(left + margin, top + margin, right - margin, bottom - margin))
            .is_empty()
    }

    /// A keyboard's root often reaches the top of the display, and touches pass through its empty part.
    fn keys(&self, root: &Root) -> Bounds {
        let is_tall = |bounds: &Bounds| bounds.height() > self.display.height() / 4 * 3;
        let area = root.widgets.iter().find(|widget| widget.id == "android:id/inputArea").map(|w| w.bounds);
        let keys = root.content().filter(|bounds| !is_tall(bounds)).reduce(union);
        let whole = root.bounds;
        match keys {
            // A floating keyboard.
            Some(keys) if keys.width() < whole.width() / 2 && keys.height() > whole.height() / 8 => keys,
            Some(keys) if keys.height() > self.display.height() / 8 => Bounds { top: keys.top, ..whole },
            _ => area
                .into_iter()
                .chain([whole])
                .find(|bounds| !is_tall(bounds))
                .unwrap_or(Bounds { top: whole.bottom - self.display.height() / 5 * 2, ..whole }),
        }
    }
}

impl Root<'_> {
    fn tie_break(&self) -> (bool, u64) {
        let has_focus = self.widgets.iter().any(|widget| widget.flags.has(Flag::Focused));
        (!has_focus, FxBuildHasher.hash_one(self.widgets))
    }
}

fn bar(bounds: Bounds) -> (Layer, WindowKind, Bounds) {
    (Layer::Overlay, WindowKind::Bar, bounds)
}

/// Whether it is thin and lies along an edge of the display.
fn is_strip(bounds: Bounds, display: Bounds) -> bool {
    let (thin_across, thin_down) = (display.width() / 6, display.height() / 6);
    bounds.bottom <= thin_down
        || bounds.top >= display.bottom - thin_down
        || bounds.right <= thin_across
        || bounds.left >= display.right - thin_across
}

fn union(a: Bounds, b: Bounds) -> Bounds {
    Bounds::new(a.left.min(b.left), a.top.min(b.top), a.right.max(b.right), a.bottom.max(b.bottom))
}

#[cfg(test)]
mod tests {
    use super::super::hierarchy::{BadDump, parse};
    use super::*;

    const FULL: &str = "[0,0][1000,2000]";

    /// A root, with a clickable child for each `ID BOUNDS`.
    fn root(package: &str, bounds: &str, children: &[&str]) -> String {
        let child = |text: &&str| {
            let (id, bounds) = text.split_once(' ').unwrap();
            format!(r#"<node package="{package}" resource-id="{id}" clickable="true" bounds="{bounds}"/>"#)
        };
        let children: String = children.iter().map(child).collect();
        format!(r#"<node package="{package}" bounds="{bounds}">{children}</node>"#)
    }

    fn app() -> String {
        root("app", FULL, &["ok [0,900][100,1000]"])
    }

    /// The windows front first, which must not depend on the order of the roots.
    fn windows(roots: &[String]) -> Result<String, BadDump> {
        let known = Known { app: Some("app".into()), size: Some((1000, 2000)), ..Known::default() };
        let describe = |roots: Vec<String>| {
            let screen = parse(&format!("<hierarchy>{}</hierarchy>", roots.concat()), &known)?;
            Ok(screen
                .windows()
                .iter()
                .map(|w| format!("{:?}{}", w.kind, w.bounds))
                .collect::<Vec<_>>()
                .join(" "))
        };
        let described = describe(roots.to_vec());
        assert_eq!(describe(roots.iter().rev().cloned().collect()), described);
        described
    }

    #[test]
    fn the_launcher_is_behind_the_app_and_its_taskbar_is_a_bar() {
        let launcher = |bounds| root("a.launcher3", bounds, &["icon [0,1900][90,1990]"]);
        assert_eq!(
            windows(&[launcher(FULL), app(), launcher("[0,1880][1000,2000]")]).unwrap(),
            format!("App{FULL} Foreign{FULL} Bar[0,1880][1000,2000]")
        );
    }

    #[test]
    fn system_windows_cover_only_what_they_show() {
        let with = |children| windows(&[root(SYSTEM_UI, FULL, children), app()]).unwrap();
        assert_eq!(with(&["clock [0,0][90,60]"]), format!("App{FULL} Bar[0,0][90,60]"));
        assert_eq!(
            with(&["clock [0,0][90,60]", "back [400,1900][600,2000]"]),
            format!("App{FULL} Bar[0,0][0,0]")
        );
        assert_eq!(with(&["message [0,60][1000,500]"]), format!("App{FULL} Bar[0,60][1000,500]"));
        assert_eq!(with(&["notification_panel [0,0][1000,300]"]), format!("Foreign{FULL} App{FULL}"));
    }

    #[test]
    fn a_keyboard_covers_its_keys() {
        let keys =
            ["android:id/inputArea [0,60][1000,2000]", "q [5,1300][95,1400]", "go [900,1800][995,1900]"];
        let found = windows(&[root("any.keys", "[0,60][1000,2000]", &keys), app()]).unwrap();
        assert_eq!(found, format!("App{FULL} Keyboard[0,1300][1000,2000]"));
    }

    #[test]
    fn popups_and_prompts_are_in_front() {
        let (middle, button) = ("[100,800][900,1200]", "[200,900][300,1000]");
        let front = |package, id: &str| {
            let found = windows(&[app(), root(package, middle, &[&format!("{id} {button}")])]).unwrap();
            found.strip_suffix(&format!(" App{FULL}")).unwrap().to_owned()
        };
        assert_eq!(front("app", "row"), format!("App{middle}"));
        assert_eq!(front("other", "row"), format!("Foreign{middle}"));
        assert_eq!(front(SYSTEM_UI, "android:id/button1"), format!("Foreign{middle}"));
        assert_eq!(front("android", "android:id/aerr_close"), format!("Alert{FULL}"));
        assert_eq!(
            front("com.android.permissioncontroller", "permission_allow_button"),
            format!("Permission{FULL}")
        );
    }

    #[test]
    fn bubbles_tints_and_cursor_handles_leave_the_app_in_front() {
        let bubble = root("chat", "[800,500][990,690]", &["head [810,510][900,600]"]);
        let found = windows(&[bubble, root("tint", FULL, &[]), root("app", "[50,50][90,90]", &[]), app()]);
        assert_eq!(
            found.unwrap(),
            format!("App{FULL} Bar[50,50][90,90] Bar[800,500][990,690] Bar[0,0][0,0]")
        );
    }

    #[test]
    fn a_window_off_the_display_does_not_widen_it() {
        let alert = root("android", "[100,800][900,1200]", &["android:id/aerr_close [200,900][300,1000]"]);
        let found = windows(&[alert, root("other", "[1000,0][2000,2000]", &[])]).unwrap();
        assert!(found.starts_with(&format!("Alert{FULL}")), "{found}");
    }

    #[test]
    fn bars_alone_are_no_screen() {
        assert_eq!(windows(&[root(SYSTEM_UI, "[0,0][1000,60]", &[])]), Err(BadDump::Empty));
    }
}
