//! Android's users, and each app's private folders.
//!
//! An app's state is a Rust value. In its folder it is one file, which holds the number of a stored copy of that value.

use std::collections::BTreeMap;

use super::{Package, Phone};

/// Where the app's files are that open only once the user has unlocked the phone, and where the others are.
pub(crate) fn data_folders(user: u32, package: &str) -> [String; 2] {
    ["user", "user_de"].map(|kind| format!("/data/{kind}/{user}/{package}"))
}

impl Phone {
    /// The user in front comes first.
    pub fn users(&self) -> Vec<u32> {
        if self.user == 0 { vec![0] } else { vec![self.user, 0] }
    }

    pub fn packages_of(&self, user: u32) -> &BTreeMap<String, Package> {
        if user == self.user { &self.packages } else { &self.owners_packages }
    }

    pub fn packages_of_mut(&mut self, user: u32) -> &mut BTreeMap<String, Package> {
        if user == self.user { &mut self.packages } else { &mut self.owners_packages }
    }

    pub(super) fn make_data_folders(&mut self, user: u32, package: &str) {
        let kinds = if self.api >= 24 { 2 } else { 1 };
        data_folders(user, package)[..kinds].iter().for_each(|folder| self.files.make_folder(folder));
    }

    pub(super) fn remove_data_folders(&mut self, user: u32, package: &str) {
        data_folders(user, package).iter().for_each(|folder| self.files.remove(folder));
        self.files.remove(&format!("/storage/emulated/{user}/Android/data/{package}"));
    }

    fn state_file(&self, package: &str) -> String {
        format!("{}/databases/state", data_folders(self.user, package)[0])
    }

    /// Call this before anything reads the app's folder.
    pub fn write_state(&mut self, package: &str) {
        let file = self.state_file(package);
        let Some(app) = self.packages.get_mut(package).filter(|app| app.is_ahead_of_files) else { return };
        app.is_ahead_of_files = app.pid.is_some();
        self.files.write(&file, self.stored_states.len().to_string().as_bytes());
        self.stored_states.push(app.state.duplicate());
    }

    /// A process starts from whatever its folder holds.
    pub(super) fn read_state(&mut self, package: &str) {
        let file = self.files.read(&self.state_file(package));
        let Some(app) = self.packages.get_mut(package).filter(|app| !app.is_ahead_of_files) else { return };
        let number = file.and_then(|bytes| String::from_utf8_lossy(&bytes).parse::<usize>().ok());
        let stored = number.and_then(|number| self.stored_states.get(number));
        app.state = stored.map_or_else(|| app.pristine.0.duplicate(), |state| state.duplicate());
        (app.is_ahead_of_files, app.last_crash) = (true, None);
    }
}
