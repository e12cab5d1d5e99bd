use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::files::write_whole;
use crate::report::{ReportError, text};
use crate::trace::secrets::mask;

/// A device has two files of at most this size, which hold its newest lines.
const FILE_LIMIT_BYTES: usize = 16 << 20;
const LONGEST_LINE_CHARS: usize = 16_000;

pub struct DeviceLogs {
    folder: PathBuf,
    limit_bytes: usize,
    open: BTreeMap<usize, (File, usize)>,
}

impl DeviceLogs {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), limit_bytes: FILE_LIMIT_BYTES, open: BTreeMap::new() }
    }

    pub fn append(&mut self, device: usize, lines: &[String]) -> Result<(), ReportError> {
        let path = self.path(device);
        lines
            .iter()
            .try_for_each(|line| self.append_line(device, &path, line))
            .map_err(ReportError::writing(&path))
    }

    /// Replaces each file that holds what has since become secret.
    pub fn mask_again(&mut self) -> Result<(), ReportError> {
        for device in self.open.keys().copied().collect::<Vec<_>>() {
            let path = self.path(device);
            let earlier = path.with_extension("earlier.log");
            if earlier.exists() {
                mask_file(&earlier).map_err(ReportError::writing(&earlier))?;
            }
            let reopened =
                mask_file(&path).and_then(|length| Ok((File::options().append(true).open(&path)?, length)));
            self.open.insert(device, reopened.map_err(ReportError::writing(&path))?);
        }
        Ok(())
    }

    fn path(&self, device: usize) -> PathBuf {
        self.folder.join(if device == 0 { "device.log".into() } else { format!("device-{}.log", device + 1) })
    }

    fn append_line(&mut self, device: usize, path: &Path, line: &str) -> io::Result<()> {
        // People read this file with `cat`.
        let line = text::line(&text::clip(line.trim_end(), LONGEST_LINE_CHARS)) + "\n";
        let (mut file, mut length) = match self.open.remove(&device) {
            Some(open) => open,
            None => (File::options().append(true).create(true).open(path)?, 0),
        };
        if length + line.len() > self.limit_bytes {
            fs::rename(path, path.with_extension("earlier.log"))?;
            (file, length) = (File::create(path)?, 0);
        }
        let written = file.write_all(line.as_bytes());
        self.open.insert(device, (file, length + line.len()));
        written
    }
}

/// Returns its length afterwards.
fn mask_file(path: &Path) -> io::Result<usize> {
    let text = fs::read_to_string(path)?;
    let masked: String = text.lines().map(|line| mask(line) + "\n").collect();
    if masked != text {
        write_whole(path, masked.as_bytes())?;
    }
    Ok(masked.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_lines_are_kept_within_the_limit() {
        let folder = tempfile::tempdir().unwrap();
        let mut logs = DeviceLogs { limit_bytes: 16, ..DeviceLogs::new(folder.path()) };
        let lines: Vec<_> = (1..=5).map(|number| format!("line {number}")).collect();
        logs.append(0, &lines).unwrap();
        logs.append(1, &["\x1b[2J".into()]).unwrap();
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(read("device.earlier.log"), "line 3\nline 4\n");
        assert_eq!(read("device.log"), "line 5\n");
        assert_eq!(read("device-2.log"), "\\u{1b}[2J\n");
    }
}
