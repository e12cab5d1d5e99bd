//! `kea stubs`

use std::path::PathBuf;
use std::process::ExitCode;

use kea::internal::python;

use crate::outcome::{Failure, Outcome, print};

/// Write the types of the Python module, so that an editor completes `d`
#[derive(clap::Args)]
pub struct Args {
    /// Where to put them. Pyright and VS Code look in `typings`; mypy looks in MYPYPATH
    #[arg(default_value = "typings")]
    folder: PathBuf,
}

pub fn run(Args { folder }: &Args) -> Outcome {
    python::write_stubs(folder).map_err(Failure::writing(folder))?;
    print(format_args!("wrote {}", folder.join("kea").display()))?;
    Ok(ExitCode::SUCCESS)
}
