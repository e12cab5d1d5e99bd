use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a run could not be recorded, or read back.
#[derive(Debug)]
pub enum ReportError {
    Write { path: PathBuf, cause: io::Error },
    Read { path: PathBuf, cause: io::Error },
    NotARun { folder: PathBuf },
    LaterFormat { path: PathBuf, format: u64 },
    Damaged { path: PathBuf, line: u64, cause: String },
    NothingToMerge,
}

impl ReportError {
    pub(super) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }

    pub(super) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Read { path: path.to_owned(), cause }
    }
}

impl fmt::Display for ReportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Write { path, cause } => {
                let cure = match cause.kind() {
                    io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                        "Free some space, or choose an output folder on another disk"
                    }
                    _ => "Choose an output folder that you can write to",
                };
                write!(f, "cannot write {}: {cause}. {cure} (`output_dir`, or `-o`)", path.display())
            }
            Self::Read { path, cause } => write!(f, "cannot read {}: {cause}", path.display()),
            Self::NotARun { folder } => write!(
                f,
                "{} is not the folder of a run: there is no steps.jsonl in it. Name one such as output/latest",
                folder.display()
            ),
            Self::LaterFormat { path, format } => write!(
                f,
                "{} has format {format}, which a later release of kea wrote. Update kea to read it",
                path.display()
            ),
            Self::Damaged { path, line, cause } => write!(
                f,
                "{} is damaged at line {line}: {}. Restore the file, or remove that line",
                path.display(),
                super::text::line(cause)
            ),
            Self::NothingToMerge => f.write_str("no run to merge: name folders such as output/latest"),
        }
    }
}

impl std::error::Error for ReportError {}

impl From<ReportError> for io::Error {
    fn from(error: ReportError) -> Self {
        let kind = match &error {
            ReportError::Write { cause, .. } | ReportError::Read { cause, .. } => cause.kind(),
            _ => io::ErrorKind::InvalidData,
        };
        Self::new(kind, error)
    }
}
