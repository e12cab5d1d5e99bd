//! From the XML of u2.jar, `uiautomator dump` or Appium to a [`Screen`].

use std::borrow::Cow;
use std::fmt;

use quick_xml::Reader;
use quick_xml::escape::{self, EscapeError};
use quick_xml::events::{BytesStart, Event};

use super::keyboard;
use super::root::Known;
use super::windows;
use crate::screen::{Bounds, Flag, Layout, Orientation, Screen, ScreenBuilder, TooLarge, Widget, WindowKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadDump {
    NotAHierarchy,
    CutOff,
    /// No window at all, or only bars, as in the moment between two activities.
    Empty,
    TooLarge,
}

impl fmt::Display for BadDump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAHierarchy => f.write_str("the dump has no <hierarchy> element"),
            Self::CutOff => f.write_str("the dump is cut off or damaged"),
            Self::Empty => f.write_str("the dump shows no window"),
            Self::TooLarge => TooLarge.fmt(f),
        }
    }
}

/// Reads a saved dump.
pub fn parse_dump(xml: &str) -> Result<Screen, String> {
    parse(xml, &Known::default()).map_err(|bad| format!("{bad}; dump the screen again, and save all of it"))
}

pub fn parse(xml: &str, known: &Known) -> Result<Screen, BadDump> {
    parse_with_keyboard(xml, known, None)
}

/// `unseen_keyboard` is where one lies that the dump does not show.
pub fn parse_with_keyboard(
    xml: &str,
    known: &Known,
    unseen_keyboard: Option<Bounds>,
) -> Result<Screen, BadDump> {
    let mut document = Document::default();
    document.read(xml)?;
    let Document { builder, rotation, on_main_display, from_u2, .. } = document;
    let turned = rotation % 2 == 1;
    let (display, windows) = {
        let roots = builder.roots().zip(&on_main_display).enumerate();
        let shown = roots.filter(|(_, (_, main))| **main || !on_main_display.contains(&true));
        let roots: Vec<_> = shown.map(|(position, (widgets, _))| (position, widgets.collect())).collect();
        windows::arrange(&roots, known, turned)
    };
    let layout = Layout {
        windows,
        display,
        orientation: if turned { Orientation::Landscape } else { Orientation::Portrait },
        as_dumped: if from_u2 { as_u2_dumps } else { as_stock_dumps },
        activity: None,
    };
    finish(builder, layout, known, unseen_keyboard)
}

/// Makes the screen, once it is known what each window is.
pub fn finish(
    mut builder: ScreenBuilder,
    mut layout: Layout,
    known: &Known,
    unseen_keyboard: Option<Bounds>,
) -> Result<Screen, BadDump> {
    let front = layout.windows.iter().map(|(_, kind, _)| *kind).find(|kind| !kind.is_overlay());
    // Under a keyboard that fills the display the app may be an empty root, which must not pass for its page. A popup
    // stands for that: it too is closed by Back.
    let is_app_in_front = front.ok_or(BadDump::Empty)? == WindowKind::App;
    let popup = builder.roots().find_map(keyboard::full_screen_keys).filter(|_| is_app_in_front);
    let added = [(WindowKind::Keyboard, unseen_keyboard), (WindowKind::Foreign, popup)];
    for (kind, bounds) in added.into_iter().filter_map(|(kind, bounds)| Some((kind, bounds?))) {
        let (class, package) =
            ("android.widget.FrameLayout".to_owned(), known.keyboard.clone().unwrap_or_default());
        layout.windows.insert(0, (builder.roots().count(), kind, bounds));
        builder
            .open(Widget { class, package, bounds, ..Widget::default() })
            .map_err(|TooLarge| BadDump::TooLarge)?;
        builder.close();
    }
    Ok(builder.finish(layout))
}

#[derive(Default)]
struct Document {
    builder: ScreenBuilder,
    rotation: u32,
    /// For each root.
    on_main_display: Vec<bool>,
    from_u2: bool,
}

impl Document {
    /// `uiautomator dump --windows` wraps a hierarchy for each window in other elements, so this reads them all.
    fn read(&mut self, xml: &str) -> Result<(), BadDump> {
        let mut reader = Reader::from_str(xml);
        let mut outcome = Err(BadDump::NotAHierarchy);
        // What follows the XML, such as the last words of `uiautomator dump`, is no part of the screen.
        while let Ok(event) = reader.read_event() {
            match event {
                Event::Start(tag) if tag.name().as_ref() == b"hierarchy" => {
                    self.read_hierarchy(&tag, &mut reader)?;
                    outcome = Ok(());
                }
                Event::Empty(tag) if tag.name().as_ref() == b"hierarchy" => outcome = Ok(()),
                Event::Eof => break,
                _ => {}
            }
        }
        outcome
    }

    fn read_hierarchy(&mut self, tag: &BytesStart, reader: &mut Reader<&[u8]>) -> Result<(), BadDump> {
        if let Some(rotation) = tag.try_get_attribute("rotation").map_err(|_| BadDump::CutOff)? {
            self.rotation = String::from_utf8_lossy(&rotation.value).parse().unwrap_or_default();
        }
        let mut depth = 0;
        loop {
            match reader.read_event() {
                Ok(Event::Start(tag)) => {
                    self.open_node(&tag, depth == 0)?;
                    depth += 1;
                }
                Ok(Event::Empty(tag)) => {
                    self.open_node(&tag, depth == 0)?;
                    self.builder.close();
                }
                Ok(Event::End(_)) if depth == 0 => return Ok(()),
                Ok(Event::End(_)) => {
                    self.builder.close();
                    depth -= 1;
                }
                Ok(Event::Eof) | Err(_) => return Err(BadDump::CutOff),
                Ok(_) => {}
            }
        }
    }

    fn open_node(&mut self, tag: &BytesStart, is_root: bool) -> Result<(), BadDump> {
        let mut widget = Widget::default();
        let (mut on_main_display, mut shows_hint) = (true, None);
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|_| BadDump::CutOff)?;
            let (name, value) = (attribute.key.0, &*attribute.value);
            let is_true = matches!(value, b"true");
            match name {
                _ if value.is_empty() => {}
                b"text" => widget.text = unescape(value),
                b"resource-id" => widget.id = unescape(value),
                b"class" => widget.class = unescape(value),
                b"package" => widget.package = unescape(value),
                b"content-desc" => widget.desc = unescape(value),
                b"hint" => widget.hint = unescape(value),
                b"bounds" => {
                    widget.bounds = Bounds::parse(&String::from_utf8_lossy(value)).unwrap_or_default()
                }
                b"display-id" => on_main_display = matches!(value, b"0"),
                b"visible-to-user" => self.from_u2 = true,
                b"showing-hint" => shows_hint = Some(is_true),
                _ if is_true => flag_named(name).into_iter().for_each(|flag| widget.flags.set(flag, true)),
                _ => {}
            }
        }
        add_meaning(&mut widget, shows_hint);
        if is_root {
            self.on_main_display.push(on_main_display);
        }
        self.builder.open(widget).map_err(|TooLarge| BadDump::TooLarge)
    }
}

/// Takes the references one by one, so that a bad one spoils nothing else. Old phones write half of an emoji as one.
fn unescape(value: &[u8]) -> String {
    let value = String::from_utf8_lossy(value);
    let mut pieces = value.split('&');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let piece = format!("&{piece}");
        match (escape::unescape(&piece), piece.split_once(';')) {
            (Ok(plain), _) => text += &plain,
            (Err(EscapeError::InvalidCharRef(_)), Some((_, rest))) => text += &format!("\u{fffd}{rest}"),
            (Err(_), _) => text += &piece,
        }
    }
    text
}

fn flag_named(name: &[u8]) -> Option<Flag> {
    Some(match name {
        b"checkable" => Flag::Checkable,
        b"checked" => Flag::Checked,
        b"clickable" => Flag::Clickable,
        b"long-clickable" => Flag::LongClickable,
        b"scrollable" => Flag::Scrollable,
        b"enabled" => Flag::Enabled,
        b"focusable" => Flag::Focusable,
        b"focused" => Flag::Focused,
        b"selected" => Flag::Selected,
        b"password" => Flag::Password,
        _ => return None,
    })
}

/// What the dump has no attribute for.
fn add_meaning(widget: &mut Widget, shows_hint: Option<bool>) {
    let class = widget.class.as_str();
    let is_field =
        ["EditText", "AutoCompleteTextView", "SearchAutoComplete"].iter().any(|end| class.ends_with(end));
    widget.flags.set(Flag::Editable, is_field);
    widget.flags.set(Flag::Progress, class.ends_with("ProgressBar"));
    widget.flags.set(Flag::Slider, class.ends_with("SeekBar"));
    if !is_field || widget.text.is_empty() {
        return;
    }
    // With the focus, an empty Material field gives "label, placeholder", and its label as the hint.
    let has_placeholder = widget.flags.has(Flag::Focused)
        && !widget.hint.is_empty()
        && widget.text.strip_prefix(&widget.hint).is_some_and(|rest| rest.starts_with(", "));
    if shows_hint.unwrap_or(widget.text == widget.hint || has_placeholder) {
        let shown = std::mem::take(&mut widget.text);
        if widget.hint.is_empty() {
            widget.hint = shown;
        }
    }
}

fn is_barred_from_xml(character: char) -> bool {
    matches!(
        character as u32,
        0x1..=0x8 | 0xB | 0xC | 0xE..=0x1F | 0x7F..=0x84 | 0x86..=0x9F | 0xFDD0..=0xFDDF
    )
}

/// u2.jar writes a dot for each UTF-16 unit that it doubts, so an emoji becomes two.
pub fn as_u2_dumps(text: &str) -> Cow<'_, str> {
    dotted(text, |character| is_barred_from_xml(character) || character == '\0' || character >= '\u{FFFE}')
}

fn as_stock_dumps(text: &str) -> Cow<'_, str> {
    dotted(text, is_barred_from_xml)
}

fn dotted(text: &str, is_altered: fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(is_altered) {
        return Cow::Borrowed(text);
    }
    let shown = |c: char| if is_altered(c) { ".".repeat(c.len_utf16()) } else { c.to_string() };
    Cow::Owned(text.chars().map(shown).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::samples::mutants;
    use crate::screen::MAX_DEPTH;
    use crate::screen::start::id;

    const DUMP: &str = r#"<?xml version='1.0' ?><!-- <hierarchy> --><hierarchy rotation="1">
      <node class="a.Frame" package="p" visible-to-user="true" bounds="[0,0][800,400]" display-id="0">
        <node resource-id="p:id/empty" class="a.EditText" text="Say .." hint="Say .." bounds="[0,0][9,9]"/>
        <node resource-id="p:id/full" class="a.EditText" text='a>"&lt;&#10;&amp;b&c..' hint="&#128512;" focused="true" />
        <node resource-id="p:id/label" class="a.TextView" text="Say" hint="Say" checked="false"></node>
      </node>
      <node resource-id="p:id/cast" package="p" bounds="[0,0][10,10]" display-id="2"/>
    </hierarchy>"#;

    fn parsed(xml: &str) -> Result<Screen, BadDump> {
        parse(xml, &Known::default())
    }

    #[test]
    fn hints_escapes_and_emoji_are_read() {
        let screen = parsed(DUMP).unwrap();
        let node = |name| screen.find(id(name)).unwrap();
        assert_eq!((node("empty").text(), node("empty").hint()), ("", "Say .."));
        assert_eq!((node("full").text(), node("full").hint()), ("a>\"<\n&b&c..", "😀"));
        assert!(
            node("full").has_text("a>\"<\n&b&c😀") && node("full").is_focused() && node("full").is_editable()
        );
        assert_eq!((node("label").text(), node("label").is_checked()), ("Say", false));
        assert_eq!(unescape(b"a&#55357;b&nbsp;&lt;"), "a\u{fffd}b&nbsp;<");
        assert_eq!(screen.orientation(), Orientation::Landscape);
        assert!(!screen.has(id("cast")), "taps reach only the main display");
    }

    #[test]
    fn a_material_fields_placeholder_is_not_its_text() {
        let text_of = |attributes: &str| {
            let field =
                format!(r#"<node resource-id="f" class="a.EditText" bounds="[0,0][9,9]" {attributes}/>"#);
            parsed(&format!("<hierarchy>{field}</hierarchy>"))
                .unwrap()
                .find(id("f"))
                .unwrap()
                .text()
                .to_owned()
        };
        assert_eq!(text_of(r#"text="City, Oslo" hint="City" focused="true""#), "");
        assert_eq!(text_of(r#"text="City, Oslo" hint="City""#), "City, Oslo");
        assert_eq!(text_of(r#"text="City hall" hint="City" focused="true""#), "City hall");
        assert_eq!(text_of(r#"text=", and" focused="true""#), ", and");
    }

    #[test]
    fn no_part_of_a_dump_passes_for_a_screen() {
        for length in 0..DUMP.len() {
            assert!(parsed(&DUMP[..length]).is_err(), "{length}");
        }
        assert_eq!(parsed(r#"<hierarchy rotation="3" />"#).err(), Some(BadDump::Empty));
    }

    #[test]
    fn depth_is_kept_up_to_the_limit() {
        let nested = |depth| {
            let open = r#"<node package="p" bounds="[0,0][9,9]">"#.repeat(depth);
            parsed(&format!("<hierarchy>{open}{}</hierarchy>", "</node>".repeat(depth)))
        };
        assert_eq!(nested(MAX_DEPTH).unwrap().nodes().count(), MAX_DEPTH);
        assert_eq!(nested(MAX_DEPTH + 1).err(), Some(BadDump::TooLarge));
    }

    #[test]
    fn the_farthest_bounds_are_read_in_any_window() {
        let far = "[-2147483648,-2147483648][2147483647,2147483647]";
        for package in ["p", "other", "com.android.systemui", "a.inputmethod.b"] {
            let xml = format!(
                r#"<hierarchy><node package="{package}" bounds="{far}"><node text="a" clickable="true" bounds="{far}"/></node>
                <node package="p" bounds="[0,0][800,400]"><node resource-id="far" text="b" bounds="{far}"/></node></hierarchy>"#
            );
            let screen = parse(&xml, &Known { app: Some("p".into()), ..Known::default() });
            let bounds = screen.unwrap().find(id("far")).unwrap().bounds();
            assert_eq!(bounds.intersection(Bounds::new(0, 0, 800, 400)), Bounds::new(0, 0, 800, 400));
        }
    }

    #[test]
    fn damaged_dumps_never_panic() {
        let read =
            mutants(DUMP.as_bytes(), 3000).filter(|bytes| parsed(&String::from_utf8_lossy(bytes)).is_ok());
        assert!((100..2900).contains(&read.count()));
    }
}
