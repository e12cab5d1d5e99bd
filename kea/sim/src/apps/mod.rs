//! The bundled apps. Each has planted bugs, and a correct variant with all of them off.

mod bugs;
mod files;
mod notes;
mod parts;
mod podcasts;
mod restless;
mod shop;

use bugs::{Bugs, Choice, Planted};
use restless::{Habits, Restless};

use crate::App;
use crate::app::Installable;

/// The names that [`find`] knows.
pub(crate) const NAMES: &[&str] = &["notes", "files", "shop", "podcasts"];

/// The bundled app of this name, if there is one. An option that it does not take is an error,
/// which names those that it does.
pub(crate) fn find(name: &str, fixed: bool, options: &[String]) -> Option<Result<Installable, String>> {
    let request = Request { name, fixed, options };
    Some(match name {
        "notes" => request.build(notes::Notes::new),
        "files" => request.build(files::Files::new),
        "shop" => request.build(shop::Shop::new),
        "podcasts" => request.build(podcasts::Podcasts::new),
        _ => return None,
    })
}

struct Request<'a> {
    name: &'a str,
    fixed: bool,
    options: &'a [String],
}

impl Request<'_> {
    fn build<B: Planted, A: App>(&self, new: fn(Bugs<B>) -> A) -> Result<Installable, String> {
        let mut choice = Choice::All;
        let mut flaky_seed = None;
        let mut habits = Habits::default();
        for option in self.options {
            match option.split_once('=').map_or((&**option, None), |(key, value)| (key, Some(value))) {
                ("bug", Some(bug)) if choice == Choice::All => choice = Choice::Only(self.bug::<B>(bug)?),
                ("bug", Some(_)) => return Err("`bug=NAME` turns on one bug alone; give it once".into()),
                ("flaky", None) => flaky_seed = Some(0),
                ("flaky", Some(seed)) => {
                    let wrong = |_| format!("`{option}` needs a whole number, as in `flaky=7`");
                    flaky_seed = Some(seed.parse().map_err(wrong)?);
                }
                ("spinner", None) => habits.spinner = true,
                ("clock", None) => habits.clock = true,
                ("two-stage", None) => habits.two_stage = true,
                _ => {
                    return Err(format!(
                        "the app `{}` has no option `{option}`; it takes bug=NAME, flaky[=SEED], spinner, \
                         clock and two-stage",
                        self.name
                    ));
                }
            }
        }
        let app = new(Bugs::new(if self.fixed { Choice::None } else { choice }, flaky_seed));
        Ok(Installable::new(Restless::new(app, habits)))
    }

    fn bug<B: Planted>(&self, wanted: &str) -> Result<usize, String> {
        B::NAMES.iter().position(|name| *name == wanted).ok_or_else(|| {
            format!("the app `{}` has no bug `{wanted}`; its bugs are {}", self.name, B::NAMES.join(", "))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{NAMES, find};

    fn refusal(options: &[&str]) -> String {
        let options: Vec<_> = options.iter().map(|option| option.to_string()).collect();
        find("notes", false, &options).unwrap().unwrap_err()
    }

    #[test]
    fn every_listed_app_exists() {
        assert!(NAMES.iter().all(|name| matches!(find(name, false, &[]), Some(Ok(_)))));
        assert!(find("mail", false, &[]).is_none());
    }

    #[test]
    fn a_wrong_option_is_told_what_would_be_right() {
        assert!(refusal(&["spiner"]).contains("spinner, clock and two-stage"));
        assert!(refusal(&["bug=typo"]).contains("its bugs are search-lost-on-rotation, "));
        assert!(refusal(&["flaky=often"]).contains("as in `flaky=7`"));
        assert!(refusal(&["bug=null-reminder", "bug=stale-trash"]).contains("give it once"));
    }
}
