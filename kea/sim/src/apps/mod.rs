//! The bundled apps.

use crate::app::Installable;
use crate::phone::Blank;

/// The names that [`find`] knows.
pub(crate) const NAMES: &[&str] = &["notes", "shop"];

/// The bundled app of this name, if there is one. An option that it does not take is an error,
/// which names those that it does.
pub(crate) fn find(name: &str, _fixed: bool, options: &[String]) -> Option<Result<Installable, String>> {
    NAMES.contains(&name).then(|| match options.first() {
        Some(option) => Err(format!("the app `{name}` has no option `{option}`")),
        None => Ok(Installable::new(Blank::new(&format!("org.example.{name}")))),
    })
}
