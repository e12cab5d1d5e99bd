//! Properties that hold for most apps, opted into by name.

use super::state::{self, Kept, holds_state};
use super::{Code, Precondition, Property};
use crate::app::{App, Halt};
use crate::screen::Orientation;

const OPTIONAL_BUILTINS: [(&str, &Property); 6] = [
    ("state_survives_background", &SURVIVES_BACKGROUND),
    ("state_survives_rotation", &SURVIVES_ROTATION),
    ("state_survives_process_death", &SURVIVES_PROCESS_DEATH),
    ("state_survives_theme_change", &SURVIVES_THEME_CHANGE),
    ("survives_denied_permission", &SURVIVES_DENIED_PERMISSION),
    ("survives_network_loss", &SURVIVES_NETWORK_LOSS),
];
/// `all` stands for this many, from the first. The others change more of a device than its owner would expect, or
/// report what many apps do on purpose.
const IN_ALL: usize = 2;

/// The optional built-in properties that `names` asks for. `all` leaves rotation out if that is disabled.
pub fn builtins(
    names: &[String],
    may_rotate: bool,
) -> Result<Vec<(&'static str, &'static Property)>, String> {
    let known = OPTIONAL_BUILTINS.map(|(name, _)| name);
    if let Some(unknown) = names.iter().find(|name| *name != "all" && !known.contains(&name.as_str())) {
        return Err(format!(
            "`builtins` names `{unknown}`, but there are only {} and `all`",
            known.join(", ")
        ));
    }
    let is_wanted = |name: &str| {
        names.iter().any(|wanted| {
            wanted == name
                || wanted == "all"
                    && known[..IN_ALL].contains(&name)
                    && (may_rotate || !name.ends_with("rotation"))
        })
    };
    Ok(OPTIONAL_BUILTINS.into_iter().filter(|(name, _)| is_wanted(name)).collect())
}

const SURVIVES_ROTATION: Property = about_state(&|app, _| {
    survives(app, "rotation", || {
        let home = app.screen().orientation();
        app.rotate(if home == Orientation::Portrait {
            Orientation::Landscape
        } else {
            Orientation::Portrait
        });
        app.rotate(home);
    })
});

const SURVIVES_BACKGROUND: Property =
    about_state(&|app, _| survives(app, "a trip to the background", || app.background()));

const SURVIVES_PROCESS_DEATH: Property =
    about_state(&|app, _| survives(app, "the death of its process", || app.kill_in_background()));

const SURVIVES_THEME_CHANGE: Property = about_state(&|app, _| {
    survives(app, "a change of theme", || {
        let is_dark = app.ask(|controls| controls.is_dark_theme());
        app.set_dark_theme(!is_dark);
        app.screen();
        app.set_dark_theme(is_dark);
    })
});

const SURVIVES_DENIED_PERMISSION: Property = about_crashes(&|app, _| {
    let permission = app.pick(app.ask(|controls| controls.granted_permissions()));
    app.deny(permission);
    app.assume(app.screen().shows_app());
    Ok(())
});

const SURVIVES_NETWORK_LOSS: Property = about_crashes(&|app, _| {
    for is_on in [false, true] {
        app.set_network(is_on);
        app.assume(app.screen().shows_app());
    }
    Ok(())
});

/// These only disturb the app. A crash, then or later, fails `kea::no_crash`.
const fn about_crashes(run: super::Function<App>) -> Property {
    let when = Precondition { clauses: &[], holding: &|_, _| 0 };
    Property { when, body: Code { run, models: Vec::new }, weight: 0.1, max_checks: None }
}

const fn about_state(run: super::Function<App>) -> Property {
    Property {
        when: Precondition {
            clauses: &["the screen has a filled text field, a switch or a check box"],
            holding: &|screen, _| usize::from(screen.nodes().any(|node| holds_state(&node))),
        },
        body: Code { run, models: Vec::new },
        // They apply nearly everywhere, and must not crowd the user's own out.
        weight: 0.3,
        max_checks: None,
    }
}

fn survives(app: &App, what: &str, disturb: impl FnOnce()) -> Result<(), String> {
    let before = app.screen();
    disturb();
    let kept = state::in_both(&before, &app.screen());
    app.assume(!kept.is_empty());
    let Some(lost) = kept.into_iter().find(Kept::has_changed) else { return Ok(()) };
    app.blame(Some(lost.after.clone()), lost.refutation());
    let (widget, [before, after]) = (lost.before.widget(), lost.states());
    Halt::Violated {
        signature: format!("{} {}", widget.short_class(), widget.bare_id()),
        message: format!("{} was {before} before {what}, and is {after} after it", lost.name),
    }
    .unwind()
}
