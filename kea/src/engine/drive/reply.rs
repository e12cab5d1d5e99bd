//! What a command comes to. It holds no secret.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::named::Named;
use crate::screen::place::Place;
use crate::screen::{Bounds, Row, Screen, rows_of};
use crate::trace::secrets::masked_screen;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Done,
    /// It could not be carried out.
    Refused,
    /// A property failed, or the app crashed.
    Failed,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reply {
    pub status: Status,
    pub text: String,
    pub screen: Option<Shown>,
    /// A `data:` address.
    pub image: Option<String>,
    /// Whether the command is now a part of the recording.
    pub is_recorded: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Shown {
    /// Its id in reports. `None` outside the app.
    pub id: Option<String>,
    pub display: Bounds,
    pub widgets: Vec<ShownWidget>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ShownWidget {
    /// As `inspect` prints it.
    pub line: String,
    /// As `inspect --json` does.
    pub node: Value,
    /// The part that a finger can reach, if any.
    pub exposed: Option<Bounds>,
}

impl Reply {
    pub fn saying(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub fn refusal(text: String) -> Self {
        Self { status: Status::Refused, ..Self::saying(text) }
    }

    pub(super) fn recorded(self) -> Self {
        Self { is_recorded: true, ..self }
    }

    pub(super) fn showing(self, screen: &Screen) -> Self {
        let widgets =
            rows_of(&masked_screen(screen)).iter().map(|row| shown(row, row.indented_line())).collect();
        self.with_widgets(screen, widgets)
    }

    pub(super) fn of_matches(widget: &Named, screen: &Screen) -> Self {
        let (rows, matches) = (rows_of(&masked_screen(screen)), widget.matches(screen));
        let reply =
            if matches.is_empty() { Self::refusal(widget.describe_missing(screen)) } else { Self::default() };
        let matching = matches.iter().map(|node| &rows[node.position()]);
        reply.with_widgets(screen, matching.map(|row| shown(row, row.line())).collect())
    }

    fn with_widgets(self, screen: &Screen, widgets: Vec<ShownWidget>) -> Self {
        let id = Place::of(screen).map(|place| place.to_string());
        Self { screen: Some(Shown { id, display: screen.bounds(), widgets }), ..self }
    }
}

fn shown(row: &Row, line: String) -> ShownWidget {
    ShownWidget { line, node: row.to_json(), exposed: row.node.exposed() }
}
