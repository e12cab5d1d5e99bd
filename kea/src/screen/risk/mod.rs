//! Which controls may do harm on a phone that somebody uses, judged by what the screen says.

mod control;
mod dialog;
mod field;
mod layout;
mod meaning;
mod spelling;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use control::of_touch;
pub use field::of_submit;

/// A kind of harm that reaches beyond the test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Risk {
    /// Spends or moves money.
    Money,
    /// Reaches other people.
    Contact,
    /// Ends a sign-in.
    SignOut,
    /// Destroys an account, or everything at once.
    Destroy,
}

impl Risk {
    /// Every kind.
    pub const ALL: [Risk; 4] = [Risk::Money, Risk::Contact, Risk::SignOut, Risk::Destroy];

    /// Its name in settings and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Money => "money",
            Self::Contact => "contact",
            Self::SignOut => "sign_out",
            Self::Destroy => "destroy",
        }
    }

    /// What a control of this kind does, to follow the control's name in a sentence.
    pub fn effect(self) -> &'static str {
        match self {
            Self::Money => "may spend money",
            Self::Contact => "may reach other people",
            Self::SignOut => "may end a sign-in",
            Self::Destroy => "may destroy an account or all data",
        }
    }
}

/// What a button with this label risks.
pub fn of_label(text: &str) -> Option<Risk> {
    let meaning = meaning::Meaning::of_text(text);
    meaning.risk.or(meaning.has_price.then_some(Risk::Money))
}

/// "Send money" is about money, and "Sign out and erase everything" about erasing.
fn gravest(risks: impl IntoIterator<Item = Risk>) -> Option<Risk> {
    risks.into_iter().max_by_key(|risk| match risk {
        Risk::Contact => 0,
        Risk::SignOut => 1,
        Risk::Money => 2,
        Risk::Destroy => 3,
    })
}
