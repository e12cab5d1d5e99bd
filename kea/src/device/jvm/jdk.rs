//! The user's JDK.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::cache::files_under;
use crate::device::Fault;
use crate::probe::{quote, run};

const OLDEST: u32 = 17;
const ANSWER_WITHIN: Duration = Duration::from_secs(60);
const CURE: &str = "install a JDK, 17 or later (`sudo apt install default-jdk-headless` on Debian and Ubuntu), and \
    put it on PATH or in JAVA_HOME";

#[derive(Clone, Debug)]
pub struct Jdk {
    /// With no link in it.
    pub home: PathBuf,
    /// Such as `17.0.15+6`.
    pub version: String,
}

impl Jdk {
    /// The one in `JAVA_HOME`, else on `PATH`. It is asked where it lies, since `java` may be a version manager's shim.
    pub fn find() -> Result<Self, Fault> {
        let java = match env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
            Some(home) => Path::new(&home).join("bin/java"),
            None => {
                on_path("java").ok_or_else(|| Fault::Fatal(format!("there is no `java` here; {CURE}")))?
            }
        };
        let command = format!("{} -XshowSettings:properties -version", quote(&java.to_string_lossy()));
        let said = run(&command, ANSWER_WITHIN).map(|finished| finished.output).unwrap_or_default();
        Self::from_properties(&said)
            .map_err(|cause| Fault::Fatal(format!("{} {cause}; {CURE}", java.display())))
    }

    fn from_properties(said: &str) -> Result<Self, String> {
        let property = |name: &str| {
            let value = said.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "));
            value.ok_or("does not run")
        };
        let version = property("java.runtime.version")?.to_owned();
        if !property("java.specification.version")?.parse().is_ok_and(|release: u32| release >= OLDEST) {
            return Err(format!("is Java {version}, which is too old"));
        }
        let home =
            fs::canonicalize(property("java.home")?).ok().filter(|home| home.join("bin/javac").is_file());
        Ok(Self { home: home.ok_or("has no compiler, so it is not a whole JDK")?, version })
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.home.join("bin").join(name)
    }

    /// Where the JDK's links point outside it. Distributions keep its configuration under `/etc`.
    pub fn linked_paths(&self) -> Vec<PathBuf> {
        let mut links = Vec::new();
        for folder in ["conf", "lib"].map(|name| self.home.join(name)) {
            links.extend(files_under(&folder));
            links.push(folder);
        }
        let mut targets: Vec<PathBuf> = links.iter().filter_map(|link| target_of(link)).collect();
        targets.retain(|target| !target.starts_with(&self.home) && target.exists());
        targets
    }
}

fn target_of(link: &Path) -> Option<PathBuf> {
    let mut target = link.parent()?.to_owned();
    for part in fs::read_link(link).ok()?.components() {
        if part.as_os_str() == ".." {
            target.pop();
        } else {
            target.push(part);
        }
    }
    Some(target)
}

pub fn on_path(program: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(program)).find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    fn properties(home: &Path, release: &str) -> String {
        format!(
            "    java.home = {}\n    java.runtime.version = {release}.0+1\n    java.specification.version = {release}\n",
            home.display()
        )
    }

    #[test]
    fn an_old_java_and_a_bare_runtime_are_refused() {
        let home = tempfile::tempdir().unwrap();
        let found = |release| Jdk::from_properties(&properties(home.path(), release));
        assert!(found("21").unwrap_err().contains("no compiler"));
        fs::create_dir(home.path().join("bin")).unwrap();
        fs::write(home.path().join("bin/javac"), "").unwrap();
        assert_eq!(found("21").unwrap().version, "21.0+1");
        assert!(found("1.8").unwrap_err().contains("too old") && found("11").is_err());
        assert_eq!(Jdk::from_properties("sh: java: not found").unwrap_err(), "does not run");
    }

    #[test]
    fn only_links_that_leave_the_jdk_are_listed() {
        let root = tempfile::tempdir().unwrap();
        let (home, outside) = (root.path().join("jdk"), root.path().join("java.security"));
        fs::create_dir_all(home.join("conf")).unwrap();
        fs::write(&outside, "").unwrap();
        for (target, name) in [("../../java.security", "a"), ("a", "b"), ("../../missing", "c")] {
            symlink(target, home.join("conf").join(name)).unwrap();
        }
        assert_eq!(Jdk { home, version: String::new() }.linked_paths(), [outside]);
    }
}
