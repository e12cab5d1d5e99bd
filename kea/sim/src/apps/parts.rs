//! Pieces of pages, with the ids that Android's own libraries give them.

use crate::Widget;

const LONGEST_TITLE: usize = 14;

/// A toolbar's title, over an optional line such as a count.
pub fn titles(title: &str, subtitle: impl Into<Option<Widget>>) -> Widget {
    let cut = title.chars().count() > LONGEST_TITLE;
    let title: String = title.chars().take(LONGEST_TITLE).chain(cut.then_some('…')).collect();
    Widget::column([Widget::heading(title).id("toolbar_title")]).child(subtitle).grow()
}

/// The toolbar of a page that was opened from another. Its arrow reports `up`.
pub fn child_bar(title: &str, subtitle: impl Into<Option<Widget>>) -> Widget {
    Widget::toolbar([up(), titles(title, subtitle)]).id("toolbar")
}

pub fn up() -> Widget {
    Widget::icon("Navigate up").tag("up")
}

pub fn overflow() -> Widget {
    Widget::icon("More options").tag("overflow")
}

/// A menu. Each item reports its label.
pub fn menu<'a>(labels: impl IntoIterator<Item = &'a str>) -> Widget {
    let item = |label| Widget::row([Widget::text(label).id("menu_item").grow()]).clickable().tag(label);
    Widget::list(labels.into_iter().map(item)).class("android.widget.ListView").tag("menu")
}

/// A dialog's radio buttons. Each reports `choice`, with its position.
pub fn choices(title: &str, labels: &[&str], chosen: usize) -> Widget {
    let choice = |(position, label): (usize, &&str)| {
        Widget::radio(*label, position == chosen).id("android:id/text1").tag("choice").key(position)
    };
    Widget::alert(title, Widget::column(labels.iter().enumerate().map(choice)), ["Cancel"])
}

pub fn message(text: impl Into<String>) -> Widget {
    Widget::text(text).id("android:id/message")
}

/// Bottom navigation, from ids and labels.
pub fn tabs(entries: &[(&str, &str)], current: &str) -> Widget {
    let tab = |&(id, label): &(&str, &str)| {
        Widget::column([Widget::text(label).id("tab_label")])
            .id(id)
            .clickable()
            .selected(id == current)
            .grow()
    };
    Widget::row(entries.iter().map(tab)).id("bottom_navigation")
}

/// A row of a settings page. It reports its title.
pub fn preference(title: &str, summary: &str, switch: Option<bool>) -> Widget {
    let words = Widget::column([Widget::text(title).id("android:id/title")])
        .child((!summary.is_empty()).then(|| Widget::caption(summary).id("android:id/summary")));
    let switch = switch.map(|on| Widget::switch("", on).id("android:id/switch_widget").tag(title));
    Widget::row([words.grow()]).child(switch).clickable().tag(title)
}

/// A list, or the words that stand in for an empty one.
pub fn list_or(id: &str, rows: Vec<Widget>, empty: &str) -> Widget {
    if rows.is_empty() {
        Widget::column([Widget::text(empty).id("empty")]).grow()
    } else {
        Widget::list(rows).id(id)
    }
}

/// `1 note`, `2 notes`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
