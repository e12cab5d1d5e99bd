//! The widgets that a simulated app's pages are made of.

/// What a widget is, in words that suit both platforms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    Text,
    Heading,
    Caption,
    Button,
    Icon,
    Image,
    Field,
    Checkbox,
    Radio,
    Switch,
    Slider,
    Progress,
    Spinner,
    Clock,
    Row,
    Column,
    Toolbar,
    List,
    HorizontalList,
    Scroll,
    Web,
    Space,
    /// A container that the phone adds, such as a window's root.
    #[default]
    Frame,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Flags {
    pub checkable: bool,
    pub checked: bool,
    pub clickable: bool,
    pub long_clickable: bool,
    pub disabled: bool,
    pub focusable: bool,
    pub focused: bool,
    pub scrollable: bool,
    pub password: bool,
    pub selected: bool,
    pub swipeable: bool,
    pub draggable: bool,
    /// It takes touches although dumps do not say so, as a view with a touch listener does.
    pub listens: bool,
    pub multiline: bool,
    pub autofocus: bool,
    pub needs_focus: bool,
    /// It lies over the page, as a floating button does.
    pub floating: bool,
    /// The id has no package, as in a web page or under Compose.
    pub bare_id: bool,
}

/// One element of a [`Page`](crate::Page). The phone lays it out for its screen and rotation.
///
/// [`Event`](crate::Event)s name a widget by its [`id`](Self::id) and [`key`](Self::key).
/// What does not fit on the screen is left out of dumps, so put long pages in a
/// [`list`](Self::list) or a [`scroll`](Self::scroll).
#[derive(Clone, Debug, Default)]
pub struct Widget {
    pub(crate) role: Role,
    pub(crate) id: String,
    pub(crate) tag: Option<String>,
    pub(crate) key: Option<usize>,
    pub(crate) class: Option<String>,
    pub(crate) text: String,
    pub(crate) desc: String,
    pub(crate) hint: String,
    pub(crate) percent: u8,
    pub(crate) flags: Flags,
    pub(crate) grows: bool,
    pub(crate) children: Vec<Widget>,
}

impl Widget {
    fn leaf(role: Role, text: impl Into<String>) -> Self {
        Self { role, text: text.into(), ..Self::default() }
    }

    fn group(role: Role, children: impl IntoIterator<Item = Widget>) -> Self {
        Self { role, children: children.into_iter().collect(), ..Self::default() }
    }

    fn toggle(role: Role, label: impl Into<String>, checked: bool) -> Self {
        Self::leaf(role, label).clickable().with(|f| (f.checkable, f.checked) = (true, checked))
    }

    fn with(mut self, change: impl FnOnce(&mut Flags)) -> Self {
        change(&mut self.flags);
        self
    }

    /// Plain text, wrapped over as many lines as it needs.
    pub fn text(text: impl Into<String>) -> Self {
        Self::leaf(Role::Text, text)
    }

    /// Large text.
    pub fn heading(text: impl Into<String>) -> Self {
        Self::leaf(Role::Heading, text)
    }

    /// Small, grey text.
    pub fn caption(text: impl Into<String>) -> Self {
        Self::leaf(Role::Caption, text)
    }

    /// A button with a label.
    pub fn button(label: impl Into<String>) -> Self {
        Self::leaf(Role::Button, label).clickable()
    }

    /// A button with a picture, known only by its description.
    pub fn icon(description: impl Into<String>) -> Self {
        Self::leaf(Role::Icon, "").desc(description).clickable()
    }

    /// A picture that is not clickable.
    pub fn image(description: impl Into<String>) -> Self {
        Self::leaf(Role::Image, "").desc(description)
    }

    /// A text field. The app owns the text: it changes only if the app handles
    /// [`Event::Text`](crate::Event::Text).
    pub fn field(text: impl Into<String>) -> Self {
        Self::leaf(Role::Field, text).clickable().long_clickable()
    }

    /// A checkbox. It reports a click, and the app flips it.
    pub fn checkbox(label: impl Into<String>, checked: bool) -> Self {
        Self::toggle(Role::Checkbox, label, checked)
    }

    /// A radio button.
    pub fn radio(label: impl Into<String>, checked: bool) -> Self {
        Self::toggle(Role::Radio, label, checked)
    }

    /// A switch.
    pub fn switch(label: impl Into<String>, on: bool) -> Self {
        Self::toggle(Role::Switch, label, on)
    }

    /// A slider from 0 to 100, which reports [`Event::Slide`](crate::Event::Slide).
    pub fn slider(percent: u8) -> Self {
        Self { percent: percent.min(100), grows: true, ..Self::leaf(Role::Slider, "") }
            .with(|f| f.focusable = true)
    }

    /// A progress bar from 0 to 100.
    pub fn progress(percent: u8) -> Self {
        Self { percent: percent.min(100), ..Self::leaf(Role::Progress, "") }
    }

    /// A spinner that never ends.
    pub fn spinner() -> Self {
        Self::leaf(Role::Spinner, "")
    }

    /// The time as `HH:MM:SS`. It ticks each second, or with each input on `instant`.
    pub fn clock() -> Self {
        Self::leaf(Role::Clock, "")
    }

    /// Empty room that takes whatever its row or column has left.
    pub fn space() -> Self {
        Self::leaf(Role::Space, "").grow()
    }

    /// Widgets from left to right.
    pub fn row(children: impl IntoIterator<Item = Widget>) -> Self {
        Self::group(Role::Row, children)
    }

    /// Widgets from top to bottom.
    pub fn column(children: impl IntoIterator<Item = Widget>) -> Self {
        Self::group(Role::Column, children)
    }

    /// The coloured row at the top of a page.
    pub fn toolbar(children: impl IntoIterator<Item = Widget>) -> Self {
        Self::group(Role::Toolbar, children)
    }

    /// A vertical list that shows only the rows that fit. The phone keeps its position, by its id.
    pub fn list(rows: impl IntoIterator<Item = Widget>) -> Self {
        Self::group(Role::List, rows).grow().with(|f| f.focusable = true)
    }

    /// A list that scrolls sideways.
    pub fn horizontal_list(items: impl IntoIterator<Item = Widget>) -> Self {
        Self::group(Role::HorizontalList, items).with(|f| f.focusable = true)
    }

    /// A column that scrolls if it is too long, as forms do.
    pub fn scroll(children: impl IntoIterator<Item = Widget>) -> Self {
        Self::group(Role::Scroll, [Self::column(children)]).grow()
    }

    /// A web page, which scrolls. The ids inside it have no package.
    pub fn web(children: impl IntoIterator<Item = Widget>) -> Self {
        Self::group(Role::Web, children).grow().with(|f| f.focusable = true)
    }

    /// The body of a standard alert. Its buttons, the positive one first, report clicks as
    /// `button1`, `button2` and `button3`.
    pub fn alert<'a>(
        title: impl Into<String>,
        body: Widget,
        buttons: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let mut row: Vec<_> = (1..)
            .zip(buttons)
            .map(|(n, label)| Self::button(label).id(format!("android:id/button{n}")))
            .collect();
        row.push(Self::space());
        row.reverse();
        Self::column([Self::heading(title).id("android:id/alertTitle"), body, Self::row(row)])
    }

    /// The resource id: `add`, or a full one such as `android:id/message`. Events carry the part
    /// after any `/`.
    pub fn id(mut self, id: impl Into<String>) -> Self {
        self.id = id.into();
        self
    }

    /// The id that events carry, for a widget whose resource id is missing or shared.
    pub fn tag(mut self, tag: impl Into<String>) -> Self {
        self.tag = Some(tag.into());
        self
    }

    /// Tells the rows of a list apart in events. Descendants inherit it, and dumps do not show it.
    pub fn key(mut self, key: usize) -> Self {
        self.key = Some(key);
        self
    }

    /// The content description.
    pub fn desc(mut self, description: impl Into<String>) -> Self {
        self.desc = description.into();
        self
    }

    /// What an empty field shows.
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = hint.into();
        self
    }

    /// The Android class that dumps show, in place of the usual one.
    pub fn class(mut self, class: impl Into<String>) -> Self {
        self.class = Some(class.into());
        self
    }

    /// Takes a share of the room that its row or column has left.
    pub fn grow(mut self) -> Self {
        self.grows = true;
        self
    }

    /// Shows the id without a package, as Compose and Flutter do.
    pub fn bare_id(self) -> Self {
        self.with(|f| f.bare_id = true)
    }

    /// Masks a field's text.
    pub fn password(self) -> Self {
        self.with(|f| f.password = true)
    }

    /// Makes Enter add a line to a field, instead of reporting [`Event::Submit`](crate::Event::Submit).
    pub fn multiline(self) -> Self {
        self.with(|f| f.multiline = true)
    }

    /// Gives a field the focus, and shows the keyboard, when it appears.
    pub fn autofocus(self) -> Self {
        self.with(|f| f.autofocus = true)
    }

    /// Makes a field drop text that the agent sets while it lacks the focus, and still report success, as Flutter does.
    pub fn needs_focus(self) -> Self {
        self.with(|f| f.needs_focus = true)
    }

    /// Reports clicks, including those on descendants that are not clickable.
    pub fn clickable(self) -> Self {
        self.with(|f| (f.clickable, f.focusable) = (true, true))
    }

    /// Reports long clicks.
    pub fn long_clickable(self) -> Self {
        self.with(|f| f.long_clickable = true)
    }

    /// Reports swipes that no list uses. As on a phone, dumps do not show this.
    pub fn swipeable(self) -> Self {
        self.with(|f| f.swipeable = true)
    }

    /// Reports being dragged onto another widget.
    pub fn draggable(self) -> Self {
        self.with(|f| f.draggable = true)
    }

    /// A disabled widget swallows taps.
    pub fn enabled(self, enabled: bool) -> Self {
        self.with(|f| f.disabled = !enabled)
    }

    /// Marks the current tab or the chosen row.
    pub fn selected(self, selected: bool) -> Self {
        self.with(|f| f.selected = selected)
    }

    /// Adds a child, or nothing for `None`.
    pub fn child(mut self, child: impl Into<Option<Widget>>) -> Self {
        let parent = if self.role == Role::Scroll { &mut self.children[0] } else { &mut self };
        parent.children.extend(child.into());
        self
    }

    pub(crate) fn holds_password(&self) -> bool {
        self.flags.password && !self.text.is_empty() || self.children.iter().any(Self::holds_password)
    }

    /// The id that events carry.
    pub(crate) fn name(&self) -> &str {
        self.tag.as_deref().unwrap_or_else(|| self.id.rsplit('/').next().unwrap_or_default())
    }
}
