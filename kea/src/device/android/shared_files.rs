//! Files in and out of shared storage.

use super::phone::Phone;
use crate::device::Fault;
use crate::device::change::Change;
use crate::probe::quote;

const MOST_READ_BYTES: u64 = 8 << 20;
/// From this level the media index follows the file system by itself.
const SELF_INDEXING_API: u32 = 30;

impl Phone {
    fn shared(&self, path: &str) -> Result<String, Fault> {
        if self.user != 0 {
            return Err(Fault::Unsupported(
                "the shell reaches only the shared storage of the device's owner".to_owned(),
            ));
        }
        Ok(format!("/sdcard/{path}"))
    }

    /// `test` is the shell's flag, such as `-f` for a plain file.
    fn is_there(&self, test: &str, path: &str) -> Result<bool, Fault> {
        Ok(self.adb.shell(&format!("test {test} {}", quote(path)))?.status == 0)
    }

    pub(super) fn put_file(&mut self, path: &str, bytes: Vec<u8>) -> Result<(), Fault> {
        let file = self.shared(path)?;
        if !self.journal.lists(&Change::file(&file)) && self.is_there("-e", &file)? {
            return Err(Fault::Unsupported(format!(
                "{path} is there already, and kea replaces only its own files"
            )));
        }
        for (end, _) in path.match_indices('/') {
            let folder = self.shared(&path[..end])?;
            if !self.is_there("-e", &folder)? {
                self.note(Change::Folder { path: folder.clone() })?;
                self.change(&format!("mkdir {}", quote(&folder)))?;
            }
        }
        self.note(Change::file(&file))?;
        self.adb.push_bytes(bytes, &file)?;
        if self.api < SELF_INDEXING_API {
            let uri = quote(&format!("file://{file}"));
            self.adb
                .shell(&format!("am broadcast -a android.intent.action.MEDIA_SCANNER_SCAN_FILE -d {uri}"))?;
        }
        Ok(())
    }

    pub(super) fn read_shared_file(&self, path: &str) -> Result<Option<Vec<u8>>, Fault> {
        let file = self.shared(path)?;
        if !self.is_there("-f", &file)? {
            return Ok(None);
        }
        let size = self.adb.shell(&format!("stat -c %s {}", quote(&file)))?.output.trim().parse::<u64>();
        if size.as_ref().is_ok_and(|size| *size > MOST_READ_BYTES) {
            return Err(Fault::Unsupported(format!(
                "{path} is over 8 MiB, which is the most that kea reads"
            )));
        }
        // This stream has no status, and an error's text would pass for the file.
        let bytes = self.adb.exec(&format!("cat {}", quote(&file)))?;
        if size.is_ok_and(|size| size != bytes.len() as u64) {
            return Err(Fault::Unsupported(format!("{path} cannot be read, or changed while it was")));
        }
        Ok(Some(bytes))
    }

    pub(super) fn list_shared_folder(&self, folder: &str) -> Result<Vec<String>, Fault> {
        let folder = self.shared(folder)?;
        if !self.is_there("-d", &folder)? {
            return Ok(Vec::new());
        }
        let listed =
            String::from_utf8_lossy(&self.adb.exec(&format!("ls -a {}", quote(&folder)))?).into_owned();
        Ok(listed.lines().filter(|name| ![".", ".."].contains(name)).map(str::to_owned).collect())
    }
}
