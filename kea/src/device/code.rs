//! The app's own code, on a device that can see it run.

use serde::{Deserialize, Serialize};

/// Blocks are numbered from 0, in the order in which they are listed here.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Code {
    pub classes: Vec<Class>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    pub class: String,
    /// Its name alone. Empty if the APK does not say.
    pub file: String,
    pub methods: Vec<Method>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Method {
    pub signature: String,
    /// The lines of each stretch of code that has no branch in it. The first is the method's entry.
    pub blocks: Vec<Vec<u32>>,
}

/// What has run of it in some stretch of time.
#[derive(Clone, Debug, Default)]
pub struct Reached {
    /// The blocks that may never have run before.
    pub blocks: Vec<u32>,
    /// Equal when the same blocks ran, and 0 if none did.
    pub path: i32,
}

impl Code {
    /// From the table that the converter writes.
    pub(super) fn parse(table: &str) -> Self {
        let mut classes: Vec<Class> = Vec::new();
        for row in table.lines() {
            let [class, file, signature, blocks] = row.split('\t').collect::<Vec<_>>()[..] else { break };
            if classes.last().is_none_or(|last| last.class != class) {
                classes.push(Class { class: class.to_owned(), file: file.to_owned(), methods: Vec::new() });
            }
            let lines = |block: &str| block.split(',').filter_map(|line| line.parse().ok()).collect();
            let method =
                Method { signature: signature.to_owned(), blocks: blocks.split(';').map(lines).collect() };
            classes.last_mut().into_iter().for_each(|class| class.methods.push(method.clone()));
        }
        Self { classes }
    }

    pub fn block_count(&self) -> usize {
        self.classes.iter().flat_map(|class| &class.methods).map(|method| method.blocks.len()).sum()
    }
}

/// The packages of an app's own classes, as against its libraries'. Its id often has a suffix that they lack.
pub(super) fn own_packages(id: &str, launcher: &str) -> Vec<String> {
    let home: Vec<&str> = launcher.rsplit_once('.').map_or(id, |(package, _)| package).split('.').collect();
    let shared = home.iter().zip(id.split('.')).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    if shared >= 2 { vec![home[..shared].join(".")] } else { vec![id.to_owned(), home.join(".")] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_apps_package_is_what_its_id_and_its_first_activity_share() {
        assert_eq!(own_packages("org.a.Diary.debug", "org.a.diary.ui.Main"), ["org.a.diary"]);
        assert_eq!(own_packages("com.brand.app", "org.engine.Main"), ["com.brand.app", "org.engine"]);
    }
}
