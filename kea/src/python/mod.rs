//! Property files of Python Kea. The user's Python runs them against the module in `kea/python`, and each of their
//! functions becomes a registration like any other.

mod calls;
mod files;
mod interpreter;

use std::any::TypeId;
use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Deserialize;
use serde_json::json;

use self::calls::{Done, Subject};
pub use self::files::{files_in, is_python};
pub use self::interpreter::write_stubs;
use self::interpreter::{Interpreter, Recipe};
use crate::app::{App, Halt};
use crate::property::{Code, Models, Precondition, Property, Registration, Role, Stopped};
use crate::screen::Action;
use crate::settings::{Settings, System};
use crate::trace::{Step, Steps};

/// What the settings' Python files declare.
#[derive(Default)]
pub struct Loaded {
    pub registrations: Vec<&'static Registration>,
    /// Each is a test that fails, too.
    pub mistakes: Vec<String>,
}

#[derive(Deserialize)]
struct Listing {
    files: Vec<File>,
}

#[derive(Deserialize)]
struct File {
    items: Vec<Item>,
    error: Option<Raised>,
}

#[derive(Deserialize)]
struct Item {
    role: String,
    owner: String,
    name: String,
    line: u32,
    number: usize,
    has_bundle: bool,
    clauses: Vec<String>,
    #[serde(default)]
    steps: Vec<serde_json::Value>,
    error: Option<Raised>,
}

/// An exception, and where the user's code raised it.
#[derive(Clone, Deserialize)]
struct Raised {
    message: String,
    file: String,
    line: u32,
    calls: Vec<String>,
}

/// The model that stands for the interpreter's bundles. A new one means that the app's data is new.
#[derive(Default)]
struct Bundles {
    is_told: bool,
}

thread_local! {
    /// Each device has a thread, and so an interpreter and bundles of its own. The number is that of the recipe.
    static INTERPRETER: RefCell<Option<(usize, Interpreter)>> = const { RefCell::new(None) };
}

pub fn load(settings: &Settings) -> Result<Loaded, String> {
    let paths = files_in(&settings.properties)?;
    if paths.is_empty() {
        return Ok(Loaded::default());
    }
    let files = paths.iter().map(|path| files::shown(path)).collect();
    let recipe = Recipe::new(settings, files, settings.system == System::HarmonyOs)?;
    let (_, listing) = Interpreter::start(&recipe)?;
    let listing: Listing = serde_json::from_value(listing).map_err(|error| error.to_string())?;
    static RECIPES: AtomicUsize = AtomicUsize::new(0);
    let host: &Host = leak(Host { number: RECIPES.fetch_add(1, Ordering::Relaxed), recipe });
    let mut loaded = Loaded::default();
    for ((file, path), module) in
        listing.files.into_iter().zip(&host.recipe.files).zip(files::module_names(&paths))
    {
        let mut register = |module_path: String, name: String, line, ignored, role| {
            let (module_path, name) = (module_path.leak(), name.leak());
            loaded.registrations.push(leak(Registration {
                module_path,
                name,
                file: path,
                line,
                ignored,
                role,
            }));
        };
        if let Some(error) = file.error {
            loaded.mistakes.push(error.to_string());
            register(format!("python::{module}"), "loads".to_owned(), 1, None, failing(error));
        }
        for item in file.items {
            let role = host.role_of(&item, path).unwrap_or_else(|error| {
                loaded.mistakes.push(error.to_string());
                failing(error)
            });
            let (owner, mut ignored) = (format!("python::{module}::{}", item.owner), None);
            // Its steps depend on the screen, so it is one step: a check that nothing else chooses.
            if item.role == "reading_path" {
                let steps = Steps::new().check(format!("{module}::{}::{}", item.owner, item.name));
                let path = Role::MainPath(leak(move || steps.clone()));
                register(owner.clone(), item.name.clone(), item.line, None, path);
                ignored = Some("a main path that reads the screen");
            }
            register(owner, item.name, item.line, ignored, role);
        }
    }
    Ok(loaded)
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn failing(error: Raised) -> Role {
    let run = leak(move |_: &App, _: &Models| error.clone().fail());
    let when = Precondition { clauses: &[], holding: &|_, _| 0 };
    Role::Property(Property { when, body: Code { run, models: Vec::new }, weight: 1.0, max_checks: Some(1) })
}

impl Raised {
    fn fail(self) -> ! {
        Stopped::Failed { message: self.message, place: Some((self.file, self.line)), calls: self.calls }
            .unwind()
    }
}

impl std::fmt::Display for Raised {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.message)
    }
}

struct Host {
    number: usize,
    recipe: Recipe,
}

impl Host {
    fn role_of(&'static self, item: &Item, file: &'static str) -> Result<Role, Raised> {
        if let Some(error) = &item.error {
            return Err(error.clone());
        }
        let (number, line) = (item.number, item.line);
        let raised =
            move |message: String| Raised { message, file: file.to_owned(), line, calls: Vec::new() };
        let models = if item.has_bundle { || vec![TypeId::of::<Bundles>()] } else { Vec::new };
        let run = leak(move |app: &App, models: &Models| {
            let done = self.run(number, Subject::App(app), models).unwrap_or_else(|why| raised(why).fail());
            if let Some(missing) = done.missing {
                app.called_from(file, missing.line);
                Halt::Missing(missing.message).unwind();
            }
            Ok(())
        });
        Ok(match item.role.as_str() {
            "initializer" => Role::SpareInitializer(Code { run, models }),
            "main_path" => {
                let steps = item.steps.iter().map(|step| Action::deserialize(step).map(Step::Act));
                let steps =
                    Steps(steps.collect::<Result<_, _>>().map_err(|error| raised(error.to_string()))?);
                Role::MainPath(leak(move || steps.clone()))
            }
            _ => {
                let clauses =
                    item.clauses.iter().map(|clause| &*clause.clone().leak()).collect::<Vec<_>>().leak();
                let holding = leak(move |screen: &_, models: &Models| {
                    self.run(number, Subject::Screen(screen), models)
                        .unwrap_or_else(|why| raised(why).fail())
                        .holding
                });
                let when = Precondition { clauses, holding };
                Role::Property(Property { when, body: Code { run, models }, weight: 1.0, max_checks: None })
            }
        })
    }

    /// An exception unwinds, as a panic would. An error says that the interpreter has died.
    fn run(&self, number: usize, subject: Subject, models: &Models) -> Result<Done, String> {
        let kept = INTERPRETER.take().filter(|(recipe, _)| *recipe == self.number);
        let mut interpreter = match kept {
            Some((_, interpreter)) => interpreter,
            None => Interpreter::start(&self.recipe)?.0,
        };
        let is_data_new = !std::mem::replace(&mut models.get::<Bundles>().borrow_mut().is_told, true);
        let what = if matches!(subject, Subject::App(_)) { "check" } else { "precondition" };
        interpreter.send(&json!({"run": what, "number": number, "is_data_new": is_data_new}))?;
        let (mut done, halt) = calls::serve(&mut interpreter, subject)?;
        INTERPRETER.set(Some((self.number, interpreter)));
        if let Some(halt) = halt {
            std::panic::resume_unwind(halt);
        }
        done.error.take().map_or(Ok(done), |error| error.fail())
    }
}
