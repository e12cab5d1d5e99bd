//! The pinned jars and kea's own Java, fetched and built at first use.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io};

use include_dir::{Dir, DirEntry, File, include_dir};

use super::cache::{Entry, Store, files_under, key_of, sha256_of, unwritable};
use super::jdk::{Jdk, on_path};
use super::process::{Process, Progress, last_lines};
use super::sandbox::{Job, Sandbox};
use crate::device::Fault;

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/java/src/main");
const POM: &str = include_str!("../../../java/pom.xml");
/// As `sha256sum` prints it.
const PINS: &str = include_str!("../../../java/jars.sha256");

/// Names a folder whose `lib`, `classes` and `runner` are used as they are.
const HOME_VARIABLE: &str = "KEA_JVM_HOME";
const COPY_DEPENDENCIES: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies";
/// The converter redirects calls to whichever stand-ins the last two have.
const CONVERTER_PACKAGES: [&str; 3] = ["kea/convert", "kea/jvm/runtime/libcore", "kea/jvm/runtime/time"];
pub const CLASS_PATH: &str = "/kea/classes:/kea/lib/*";
const FETCH_WITHIN: Duration = Duration::from_secs(3600);
const BUILD_WITHIN: Duration = Duration::from_secs(900);
const BUILD_MEMORY: u64 = 4 << 30;
const KEPT_JAR_BYTES: u64 = 800 << 20;
const KEPT_BUILD_BYTES: u64 = 1 << 30;

pub struct Toolchain {
    /// Holds `lib`.
    jars: Entry,
    /// Holds `classes` and `runner`.
    build: Entry,
}

impl Toolchain {
    /// What is at hand with no download and no build.
    pub fn cached(cache: &Path, jdk: &Jdk) -> Result<Option<Self>, Fault> {
        let Some(home) = given_home() else {
            let found = jar_store(cache).get(&jar_key()).zip(build_store(cache).get(&build_key(jdk)));
            return Ok(found.map(|(jars, build)| Self { jars, build }));
        };
        if let Some(part) = ["lib", "classes", "runner"].iter().find(|part| !home.join(part).is_dir()) {
            let home = home.display();
            return Err(Fault::Fatal(format!(
                "{HOME_VARIABLE} is {home}, which has no folder `{part}`; unset it"
            )));
        }
        Ok(Some(Self { jars: Entry::unmanaged(home.clone()), build: Entry::unmanaged(home) }))
    }

    pub fn needs_maven(cache: &Path) -> bool {
        given_home().is_none() && jar_store(cache).get(&jar_key()).is_none()
    }

    pub fn prepare(cache: &Path, sandbox: &Sandbox, progress: Progress) -> Result<Self, Fault> {
        if let Some(toolchain) = Self::cached(cache, &sandbox.jdk)? {
            return Ok(toolchain);
        }
        let jars = jar_store(cache).get_or_build(&jar_key(), progress, |folder| fetch(folder, progress))?;
        let lib = jars.path().join("lib");
        let build = build_store(cache).get_or_build(&build_key(&sandbox.jdk), progress, |folder| {
            (progress.say)("building the jvm device, which takes about a minute and is done once".to_owned());
            compile(folder, &lib, &sandbox.jdk, progress)?;
            build_runner(folder, &lib, sandbox, progress)
        })?;
        Ok(Self { jars, build })
    }

    pub fn folder(&self) -> &Path {
        self.build.path()
    }

    /// Each part, with its place in the sandbox.
    pub fn mounts(&self) -> Vec<(PathBuf, &'static str)> {
        let build = self.build.path();
        vec![
            (self.jars.path().join("lib"), "/kea/lib"),
            (build.join("classes"), "/kea/classes"),
            (build.join("runner"), "/kea/runner"),
        ]
    }
}

/// Changes when the converter does, and not with the rest of the Java.
pub fn converter_key() -> String {
    let Some(home) = given_home() else {
        let mut files = embedded(&SOURCES);
        files.retain(|file| {
            let path: PathBuf = file.path().iter().skip(1).collect();
            CONVERTER_PACKAGES.iter().any(|package| path.starts_with(package))
        });
        return key_of([PINS.as_bytes()].into_iter().chain(names_and_contents(files)));
    };
    let classes =
        CONVERTER_PACKAGES.iter().flat_map(|package| files_under(&home.join("classes").join(package)));
    let contents: Vec<Vec<u8>> = classes.filter_map(|class| fs::read(class).ok()).collect();
    key_of(contents.iter().map(Vec::as_slice))
}

pub fn find_maven() -> Result<PathBuf, Fault> {
    on_path("mvn").ok_or_else(|| {
        Fault::Fatal(
            "there is no `mvn` here, and the jvm device gets its jars through Maven; install it (`sudo apt install \
             maven` or `sudo dnf install maven`)"
                .to_owned(),
        )
    })
}

fn given_home() -> Option<PathBuf> {
    std::path::absolute(env::var_os(HOME_VARIABLE)?).ok()
}

fn jar_store(cache: &Path) -> Store {
    Store { path: cache.join("jars"), most_bytes: KEPT_JAR_BYTES }
}

fn build_store(cache: &Path) -> Store {
    Store { path: cache.join("builds"), most_bytes: KEPT_BUILD_BYTES }
}

fn jar_key() -> String {
    key_of([PINS.as_bytes()])
}

fn build_key(jdk: &Jdk) -> String {
    let identity = [PINS.as_bytes(), jdk.home.as_os_str().as_encoded_bytes(), jdk.version.as_bytes()];
    key_of(identity.into_iter().chain(names_and_contents(embedded(&SOURCES)).map(|part| part as &[u8])))
}

fn embedded(folder: &'static Dir) -> Vec<&'static File<'static>> {
    let files_in = |entry: &'static DirEntry| match entry {
        DirEntry::Dir(inner) => embedded(inner),
        DirEntry::File(file) => vec![file],
    };
    folder.entries().iter().flat_map(files_in).collect()
}

fn names_and_contents(files: Vec<&'static File>) -> impl Iterator<Item = &'static [u8]> {
    files.into_iter().flat_map(|file| [file.path().as_os_str().as_encoded_bytes(), file.contents()])
}

fn fetch(folder: &Path, progress: Progress) -> Result<(), Fault> {
    let mut maven = Command::new(find_maven()?);
    (progress.say)("getting the jvm device's jars through Maven: about 350 MB, once".to_owned());
    fs::write(folder.join("pom.xml"), POM).map_err(|error| unwritable(folder, &error))?;
    maven.current_dir(folder).args(["--batch-mode", "--quiet", "-Dstyle.color=never", COPY_DEPENDENCIES]);
    maven.args(["-DincludeScope=runtime", "-DoutputDirectory=lib"]);
    run(maven, "getting the jars", FETCH_WITHIN, progress)?.map_err(|said| {
        let error = said.iter().find(|line| line.contains("ERROR")).cloned();
        Fault::Fatal(format!(
            "Maven could not get the jvm device's jars: {}\nCheck the network, and the mirror and proxy in \
             ~/.m2/settings.xml. Maven Central has them all.",
            error.unwrap_or_else(|| last_lines(&said, 5))
        ))
    })?;
    check_jars(&folder.join("lib"), PINS).map_err(Fault::Fatal)
}

/// `lib` must hold the pinned jars and no other.
fn check_jars(lib: &Path, pins: &str) -> Result<(), String> {
    let mut pins: BTreeMap<&str, &str> =
        pins.lines().filter_map(|line| line.split_once("  ")).map(|(hash, name)| (name, hash)).collect();
    let cure = "delete it from Maven's local repository, and check the mirror in ~/.m2/settings.xml";
    for jar in files_under(lib) {
        let name = jar.file_name().unwrap_or_default().to_string_lossy();
        let Some(pinned) = pins.remove(&*name) else {
            return Err(format!("Maven gave {name}, which kea's jars.sha256 does not list; {cure}"));
        };
        let found = sha256_of(&jar).map_err(|error| format!("cannot read {}: {error}", jar.display()))?;
        if found != pinned {
            return Err(format!("Maven gave a {name} whose SHA-256 is {found}, not {pinned}; {cure}"));
        }
    }
    match pins.keys().next() {
        Some(name) => Err(format!("Maven did not give {name}, which kea's jars.sha256 lists; {cure}")),
        None => Ok(()),
    }
}

fn compile(folder: &Path, lib: &Path, jdk: &Jdk, progress: Progress) -> Result<(), Fault> {
    let unpack = || -> io::Result<()> {
        SOURCES.extract(folder.join("src"))?;
        fs::create_dir_all(folder.join("src/resources"))?;
        fs::rename(folder.join("src/resources"), folder.join("classes"))?;
        // A class path cannot hold a colon, and the cache's path may.
        std::os::unix::fs::symlink(lib, folder.join("src/lib"))
    };
    unpack().map_err(|error| unwritable(folder, &error))?;
    let mut javac = Command::new(jdk.program("javac"));
    javac.current_dir(folder).args(["-proc:none", "-nowarn", "-encoding", "UTF-8", "-g"]);
    javac.args(["-cp", "src/lib/*", "-d", "classes"]);
    let paths = embedded(&SOURCES).into_iter().map(|file| Path::new("src").join(file.path()));
    javac.args(paths.filter(|path| path.extension().is_some_and(|extension| extension == "java")));
    run(javac, "compiling", BUILD_WITHIN, progress)?.map_err(|said| not_built(jdk, &said))?;
    fs::remove_dir_all(folder.join("src")).map_err(|error| unwritable(folder, &error))
}

fn build_runner(folder: &Path, lib: &Path, sandbox: &Sandbox, progress: Progress) -> Result<(), Fault> {
    let runner = folder.join("runner");
    fs::create_dir(&runner).map_err(|error| unwritable(folder, &error))?;
    let job = Job {
        readable: vec![(lib.to_owned(), "/kea/lib"), (folder.join("classes"), "/kea/classes")],
        writable: Some((runner, "/kea/runner")),
        arguments: ["-Xmx2g", "-cp", CLASS_PATH, "kea.jvm.Build"].map(str::to_owned).into(),
        most_bytes: BUILD_MEMORY,
    };
    let built = sandbox.spawn(&job, None, progress.debug)?.finish("building", BUILD_WITHIN, progress)?;
    built.map_err(|said| not_built(&sandbox.jdk, &said))
}

fn run(
    command: Command,
    doing: &str,
    within: Duration,
    progress: Progress,
) -> Result<Result<(), Vec<String>>, Fault> {
    let program = command.get_program().display().to_string();
    let spawned = Process::spawn(command, None, None, progress.debug);
    let process = spawned
        .map_err(|error| Fault::Fatal(format!("cannot start {program}: {error}; install it again")))?;
    process.finish(doing, within, progress)
}

fn not_built(jdk: &Jdk, said: &[String]) -> Fault {
    Fault::Fatal(format!(
        "the jvm device does not build with Java {}:\n{}\nSee that the cache's disk has room. Otherwise set JAVA_HOME \
         to a JDK 17, and report this.",
        jdk.version,
        last_lines(said, 20)
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_a_missing_and_an_unlisted_jar_are_each_refused() {
        let lib = tempfile::tempdir().unwrap();
        let pins = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  a.jar\n";
        let checked = |name: &str, content: &str| {
            fs::write(lib.path().join(name), content).unwrap();
            check_jars(lib.path(), pins)
        };
        assert!(check_jars(lib.path(), pins).unwrap_err().contains("did not give a.jar"));
        assert!(checked("a.jar", "abd").unwrap_err().contains("a.jar whose SHA-256"));
        assert_eq!(checked("a.jar", "abc"), Ok(()));
        assert!(checked("b.jar", "").unwrap_err().contains("b.jar, which"));
    }

    #[test]
    fn the_pins_are_of_the_jars_that_the_pom_names() {
        let dependencies = POM.split("<build>").next().unwrap().split("<dependency>").skip(1);
        let at_run_time = dependencies.filter(|dependency| !dependency.contains("<scope>test</scope>"));
        let artifacts: Vec<&str> =
            at_run_time.filter_map(|it| it.split("<artifactId>").nth(1)?.split('<').next()).collect();
        for artifact in &artifacts {
            assert!(PINS.contains(&format!("  {artifact}-")), "jars.sha256 has no line for {artifact}");
        }
        assert_eq!(artifacts.len(), PINS.lines().count());
    }
}
