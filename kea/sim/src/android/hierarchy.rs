//! The screen as Android's accessibility service tells it, and its XML.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::Arc;

use super::{Android, identity};
use crate::Quirk;
use crate::net::lock;
use crate::phone::{Frame, View, Window, WindowKind};
use crate::widget::Role;

pub(super) fn class(view: &View) -> &str {
    view.class.as_deref().unwrap_or(match view.role {
        Role::Text | Role::Heading | Role::Caption | Role::Clock => "android.widget.TextView",
        Role::Button => "android.widget.Button",
        Role::Icon => "android.widget.ImageButton",
        Role::Image => "android.widget.ImageView",
        Role::Field => "android.widget.EditText",
        Role::Checkbox => "android.widget.CheckBox",
        Role::Radio => "android.widget.RadioButton",
        Role::Switch => "android.widget.Switch",
        Role::Slider => "android.widget.SeekBar",
        Role::Progress | Role::Spinner => "android.widget.ProgressBar",
        Role::Row | Role::Column if view.flags.bare_id => "android.view.View",
        Role::Row | Role::Column => "android.widget.LinearLayout",
        Role::Toolbar => "android.view.ViewGroup",
        Role::List | Role::HorizontalList => "androidx.recyclerview.widget.RecyclerView",
        Role::Scroll => "android.widget.ScrollView",
        Role::Web => "android.webkit.WebView",
        Role::Space => "android.view.View",
        Role::Frame => "android.widget.FrameLayout",
    })
}

pub(super) fn resource_id<'a>(view: &'a View, package: &str) -> Cow<'a, str> {
    if view.id.is_empty() || view.flags.bare_id || view.id.contains(":id/") {
        Cow::Borrowed(&view.id)
    } else {
        Cow::Owned(format!("{package}:id/{}", view.id))
    }
}

/// An empty field gives its hint, and a password is hidden.
pub(super) fn text(view: &View, api: u32) -> Cow<'_, str> {
    if view.flags.password && api < 26 {
        "".into()
    } else if view.text.is_empty() {
        Cow::Borrowed(&view.hint)
    } else if view.flags.password {
        "•".repeat(view.text.encode_utf16().count()).into()
    } else {
        Cow::Borrowed(&view.text)
    }
}

/// Which program writes the XML.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dumper {
    /// u2.jar, to this depth. Its XML is written ready for a JSON string, which saves a second pass.
    Agent(usize),
    Stock,
}

/// The agent's XML for the windows that were last dumped.
#[derive(Default)]
pub(super) struct Cache(Vec<(Arc<Window>, usize, String)>);

struct Writer<'a> {
    xml: String,
    dumper: Dumper,
    api: u32,
    package: &'a str,
}

fn drop_below(view: &mut View, edge: i32) {
    view.children.retain(|child| child.bounds.top < edge);
    view.children.iter_mut().for_each(|child| drop_below(child, edge));
}

impl Android {
    /// What the agent sees. It tracks windows, so Android marks the views under the keyboard as not visible.
    pub(super) fn visible_part(&self, frame: Arc<Frame>) -> Arc<Frame> {
        let keyboard = frame.windows.iter().find(|window| window.kind == WindowKind::Keyboard);
        let edge = keyboard.map(|window| window.root.bounds.top);
        let Some(edge) = edge.filter(|_| self.device.spec.has(Quirk::CoveringKeyboard)) else { return frame };
        let mut visible = Frame::clone(&frame);
        for window in visible.windows.iter_mut().filter(|window| window.kind.belongs_to_app()) {
            drop_below(&mut Arc::make_mut(window).root, edge);
        }
        Arc::new(visible)
    }

    /// The windows that a client can reach, in the order of a hash set.
    pub(super) fn windows<'a>(&self, frame: &'a Frame) -> Vec<&'a Arc<Window>> {
        let mut windows: Vec<_> = frame.reachable().collect();
        let seed = self.device.spec.seed;
        windows.sort_by_cached_key(|window| {
            crate::rng::Rng::new(seed ^ u64::from(identity(&window.title))).next()
        });
        windows
    }

    /// u2.jar's dump, escaped for a JSON string.
    pub(super) fn agent_xml(&self, frame: &Frame, depth: usize, active_only: bool) -> String {
        let windows = if active_only { frame.active().into_iter().collect() } else { self.windows(frame) };
        let mut xml = format!(
            r#"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\n<hierarchy rotation=\"{}\""#,
            frame.rotation
        );
        if windows.is_empty() {
            return xml + " />";
        }
        xml.push('>');
        let cache = &mut lock(&self.dumps).0;
        cache.retain(|(old, old_depth, _)| {
            *old_depth == depth && windows.iter().any(|window| Arc::ptr_eq(window, old))
        });
        for window in windows {
            let at = cache.iter().position(|(old, ..)| Arc::ptr_eq(window, old)).unwrap_or_else(|| {
                cache.push((window.clone(), depth, self.write(window, Dumper::Agent(depth))));
                cache.len() - 1
            });
            xml.push_str(&cache[at].2);
        }
        xml + r"\r\n</hierarchy>"
    }

    /// The dump of `uiautomator dump`, or `None` if no window is active.
    pub(super) fn stock_xml(&self, frame: &Frame, all_windows: bool) -> Option<String> {
        let header = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>";
        let hierarchy = |window| {
            format!(
                r#"<hierarchy rotation="{}">{}</hierarchy>"#,
                frame.rotation,
                self.write(window, Dumper::Stock)
            )
        };
        let active = frame.active()?;
        if !all_windows {
            return Some(format!("{header}{}", hierarchy(active)));
        }
        let windows: Vec<_> = frame.reachable().collect();
        let described = windows.iter().enumerate().rev().map(|(layer, window)| {
            let (is_active, bounds) = (Arc::ptr_eq(window, active), window.root.bounds);
            let kind = match window.package.as_str() {
                crate::phone::KEYBOARD => "TYPE_INPUT_METHOD",
                crate::phone::SYSTEM_UI | "android" => "TYPE_SYSTEM",
                _ => "TYPE_APPLICATION",
            };
            format!(
                r#"<window index="{}" id="{}" title="" bounds="[{},{}][{},{}]" active="{is_active}" focused="{is_active}" accessibility-focused="false" layer="{layer}" type="{kind}">{}</window>"#,
                windows.len() - 1 - layer, identity(&window.title) % 1000, bounds.left, bounds.top, bounds.right, bounds.bottom, hierarchy(window)
            )
        });
        Some(format!(
            r#"{header}<displays><display id="0">{}</display></displays>"#,
            described.collect::<String>()
        ))
    }

    fn write(&self, window: &Window, dumper: Dumper) -> String {
        let mut writer =
            Writer { xml: String::with_capacity(32 * 1024), dumper, api: self.api, package: &window.package };
        writer.node(&window.root, 0);
        writer.xml
    }
}

impl Writer<'_> {
    fn escape<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if text
            .bytes()
            .all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'&' | b'<' | b'>' | b'"' | b'\\'))
        {
            return text.into();
        }
        let (mut escaped, agent) = (String::new(), self.dumper != Dumper::Stock);
        for c in text.chars() {
            match c {
                '&' => escaped.push_str("&amp;"),
                '<' => escaped.push_str("&lt;"),
                '>' => escaped.push_str("&gt;"),
                '"' => escaped.push_str("&quot;"),
                '\\' if agent => escaped.push_str(r"\\"),
                '\t' | '\n' | '\r' => escaped.push_str(&format!("&#{};", c as u32)),
                '\0'..='\x1f'
                | '\x7f'..='\u{84}'
                | '\u{86}'..='\u{9f}'
                | '\u{fdd0}'..='\u{fddf}'
                | '\u{fffe}'
                | '\u{ffff}' => escaped.push('.'),
                // Java sees two surrogates, and the agent replaces each.
                '\u{10000}'.. if agent => escaped.push_str(".."),
                '\u{10000}'.. => escaped.push_str(&format!("&#{};", c as u32)),
                _ => escaped.push(c),
            }
        }
        escaped.into()
    }

    fn new_line(&mut self, depth: usize) {
        if self.dumper != Dumper::Stock {
            let _ = write!(self.xml, r"\r\n{:1$}", "", 2 * depth + 2);
        }
    }

    fn node(&mut self, view: &View, depth: usize) {
        let (agent, flags, bounds) = (self.dumper != Dumper::Stock, view.flags, view.bounds);
        let q = if agent { r#"\""# } else { "\"" };
        let shown = match view.role {
            Role::Slider | Role::Progress if agent => format!("{}.0", view.percent).into(),
            _ => text(view, self.api),
        };
        let (id, class) = (resource_id(view, self.package), class(view));
        let [shown, id, desc, hint] = [&*shown, &id, &view.desc, &view.hint].map(|text| self.escape(text));
        let unlabelled = |view: &View| view.text.is_empty() && view.desc.is_empty() && view.hint.is_empty();
        let exempt =
            || ["GridView", "GridLayout", "ListView", "TableLayout"].iter().any(|name| class.ends_with(name));
        self.new_line(depth);
        self.xml.push_str("<node");
        if flags.clickable && !flags.disabled && view.walk().all(unlabelled) && !exempt() {
            let _ = write!(self.xml, " NAF={q}true{q}");
        }
        let _ = write!(
            self.xml,
            " index={q}{}{q} text={q}{shown}{q} resource-id={q}{id}{q} class={q}{}{q} package={q}{}{q} content-desc={q}{desc}{q} \
             checkable={q}{}{q} checked={q}{}{q} clickable={q}{}{q} enabled={q}{}{q} focusable={q}{}{q} focused={q}{}{q} \
             scrollable={q}{}{q} long-clickable={q}{}{q} password={q}{}{q} selected={q}{}{q}",
            view.index,
            view.class.as_deref().map_or(class.into(), |class| self.escape(class)),
            self.package,
            flags.checkable,
            flags.checked,
            flags.clickable,
            !flags.disabled,
            flags.focusable,
            flags.focused,
            flags.scrollable,
            flags.long_clickable,
            flags.password,
            flags.selected,
        );
        self.xml.push_str(if agent { r#" visible-to-user=\"true\""# } else { "" });
        let _ = write!(
            self.xml,
            " bounds={q}[{},{}][{},{}]{q}",
            bounds.left, bounds.top, bounds.right, bounds.bottom
        );
        if agent && self.api >= 24 {
            let _ = write!(self.xml, " drawing-order={q}{}{q}", if depth == 0 { 0 } else { view.index + 1 });
        }
        if agent && self.api >= 26 {
            let _ = write!(self.xml, " hint={q}{hint}{q}");
        }
        self.xml.push_str(if agent && self.api >= 30 { r#" display-id=\"0\""# } else { "" });
        if view.children.is_empty() || matches!(self.dumper, Dumper::Agent(most) if depth >= most) {
            return self.xml.push_str(" />");
        }
        self.xml.push('>');
        view.children.iter().for_each(|child| self.node(child, depth + 1));
        self.new_line(depth);
        self.xml.push_str("</node>");
    }
}
