//! Writing a file so that a reader sees all of it, or what was there before.

use std::fs::{self, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::NamedTempFile;

/// Makes the file's folder too.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    draft_in(folder, |out| out.write_all(bytes))?.persist(path)?;
    Ok(())
}

/// A filled file that is yet to get its name, and is deleted if it gets none.
pub(crate) fn draft_in(
    folder: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    // The umask decides who may read it, as for any other file.
    let draft = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    let mut out = BufWriter::new(draft);
    fill(&mut out)?;
    Ok(out.into_inner()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_whole_and_is_as_readable_as_any_other() {
        let root = tempfile::tempdir().unwrap();
        let (folder, plain) = (root.path().join("new"), root.path().join("plain"));
        let path = folder.join("file");
        write_whole(&path, b"old").unwrap();
        write_whole(&path, b"new").unwrap();
        draft_in(&folder, |_| Err(io::Error::other("the disk is full"))).unwrap_err();
        assert_eq!((fs::read(&path).unwrap(), folder.read_dir().unwrap().count()), (b"new".to_vec(), 1));
        fs::write(&plain, "").unwrap();
        assert_eq!(path.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());
    }
}
