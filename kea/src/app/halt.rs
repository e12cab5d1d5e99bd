use crate::device::Fault;

/// Why user code stops without having failed an assertion. It unwinds as this type, so it is never a finding.
#[derive(Debug)]
pub enum Halt {
    Fault(Fault),
    /// A target never showed: the selector and the nearest matches.
    Missing(String),
    Discarded,
    /// The app died under it.
    Crashed,
    /// The run is ending.
    Interrupted,
    /// It ran past `check_timeout`.
    Overdue,
    /// A built-in property failed. Its place in kea's source would not tell one such failure from another.
    Violated {
        signature: String,
        message: String,
    },
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Halt {
    /// Unwinds without running the panic hook.
    pub fn unwind(self) -> ! {
        std::panic::resume_unwind(Box::new(self))
    }
}
