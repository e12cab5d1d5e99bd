//! Secrets that a screen shows: the screen without them, and the parts of its picture that must be covered.

use super::{are_known, count_of_the_user, mask_name, mask_together, shows_in};
use crate::screen::{Bounds, Node, Screen, Widget, WindowKind};

/// A window with less of the display than this, in hundredths, leaves more in sight than the system's bars.
const WHOLE_PAGE_SHARE: i64 = 85;

/// The screen with its secrets masked, for whatever cuts or rewords its texts.
pub fn masked_screen(screen: &Screen) -> Screen {
    changed(screen, |text, masked| *text = masked)
}

/// The same widget on the masked screen.
pub fn masked_node(node: &Node) -> Node {
    masked_screen(node.screen()).node(node.position())
}

/// The same widget, with every text that holds a secret left out. Its selector still works once it is written down.
pub fn node_without_secrets(node: &Node) -> Node {
    changed(node.screen(), |text, _| text.clear()).node(node.position())
}

/// Passes each value that masking alters to `change`, with its masked form.
fn changed(screen: &Screen, change: fn(&mut String, String)) -> Screen {
    if !are_known() {
        return screen.clone();
    }
    let nodes: Vec<Node> = screen.nodes().collect();
    let masked = |read: fn(&Node) -> &str| mask_together(&nodes.iter().map(read).collect::<Vec<_>>());
    let mut columns = [masked(Node::text), masked(Node::desc), masked(Node::hint)].map(Vec::into_iter);
    screen.with_widgets(|Widget { id, text, desc, hint, .. }| {
        let [masked_text, masked_desc, masked_hint] =
            columns.each_mut().map(|it| it.next().unwrap_or_default());
        let masked_id = mask_name(id);
        for (value, masked) in
            [(id, masked_id), (text, masked_text), (desc, masked_desc), (hint, masked_hint)]
        {
            if *value != masked {
                change(value, masked);
            }
        }
    })
}

/// What a picture of a screen shows. It is kept, since any text may yet become secret.
pub struct Sight {
    pub display: Bounds,
    /// The largest window of the dump.
    page: Bounds,
    labels: Vec<(Bounds, String)>,
    password_fields: Vec<Bounds>,
    keyboards: Vec<Bounds>,
    /// The focused field, what it holds, and whether it is for a password.
    focus: Option<(Bounds, String, bool)>,
}

impl Sight {
    pub fn of(screen: &Screen) -> Self {
        let nodes: Vec<Node> = screen.nodes().collect();
        let said = [Node::text, Node::desc, Node::hint].into_iter().flat_map(|read| {
            nodes
                .iter()
                .filter(move |it| !read(it).is_empty())
                .map(move |it| (it.bounds(), read(it).to_owned()))
        });
        let roots = nodes.iter().filter(|it| it.parent().is_none() && !it.window().kind.is_overlay());
        let keyboards = screen.windows().iter().filter(|it| it.kind == WindowKind::Keyboard);
        let focus = nodes.iter().find(|it| it.is_focused() && it.is_editable());
        Self {
            display: screen.bounds(),
            page: roots.map(Node::bounds).max_by_key(|it| it.area()).unwrap_or_default(),
            labels: said.collect(),
            password_fields: nodes.iter().filter(|it| it.is_password()).map(Node::bounds).collect(),
            keyboards: keyboards.map(|it| it.bounds).collect(),
            focus: focus.map(|it| (it.bounds(), it.text().to_owned(), it.is_password())),
        }
    }

    /// The parts to cover, by the secrets that are known now.
    pub fn private_areas(&self) -> Vec<Bounds> {
        let mut areas = self.password_fields.clone();
        if are_known() {
            let texts: Vec<&str> = self.labels.iter().map(|(_, text)| text.as_str()).collect();
            let labels = self.labels.iter().zip(mask_together(&texts));
            areas.extend(labels.filter(|((_, text), masked)| text != masked).map(|((bounds, _), _)| *bounds));
        }
        let (display, page, has_real_secrets) = (self.display, self.page, count_of_the_user() > 0);
        let typing = self.focus.as_ref().filter(|(_, text, is_password)| *is_password || shows_in(text));
        // A keyboard suggests what has been typed, and offers what has been pasted, also in later fields.
        if typing.is_some() || has_real_secrets {
            areas.extend(&self.keyboards);
        }
        // Some dumps leave the keyboard out.
        if let Some((field, ..)) = typing.filter(|_| self.keyboards.is_empty()) {
            areas.push(Bounds::new(display.left, field.bottom, display.right, display.bottom));
        }
        // The page behind a dialog is in the picture, and not in the dump.
        if has_real_secrets && page.area() * 100 < display.area() * WHOLE_PAGE_SHARE {
            areas.extend([
                Bounds::new(display.left, display.top, display.right, page.top),
                Bounds::new(display.left, page.bottom, display.right, display.bottom),
                Bounds::new(display.left, page.top, page.left, page.bottom),
                Bounds::new(page.right, page.top, display.right, page.bottom),
            ]);
        }
        areas.retain(|area| !area.intersection(display).is_empty());
        areas
    }
}
