//! Builds the APKs from `apps/`. Each has the lab's code, under a manifest of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use kea_support::program::files_under;

const APPS: [&str; 2] = ["lab", "iconless"];
const LIST_JARS: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";
/// The classes of Robolectric's framework jar implement this, and an app's subclasses must owe it no method.
const MARKER: &str = "package org.robolectric.internal.bytecode; public interface ShadowedObject {}";
const BRIEF_JVM: &str = "-XX:TieredStopAtLevel=1";

pub fn built(app: &str) -> PathBuf {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(build_if_stale).join(app).with_extension("apk")
}

fn build_if_stale() -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (sources, pom) = (root.join("tests/jvm/apps"), root.join("kea/java/pom.xml"));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("jvm-apps");
    // nextest runs each case in a process of its own.
    let turn = fs::File::create(folder.with_extension("lock")).unwrap();
    turn.lock().unwrap();
    let modified = |file: &PathBuf| fs::metadata(file).and_then(|file| file.modified()).ok();
    let finished = folder.join("finished");
    if modified(&finished) < files_under(&sources).iter().chain([&pom]).filter_map(modified).max() {
        fs::remove_dir_all(&folder).ok();
        fs::create_dir(&folder).unwrap();
        build(&sources, &pom, &folder);
        fs::write(finished, "").unwrap();
    }
    folder
}

fn build(sources: &Path, pom: &Path, folder: &Path) {
    let tool = |name: &str| {
        let mut command = Command::new(name);
        command.current_dir(folder);
        command
    };
    let list = folder.join("jars");
    let output = format!("-Dmdep.outputFile={}", list.display());
    run(tool("mvn").args(["--batch-mode", "--quiet", LIST_JARS, &output, "--file"]).arg(pom));
    let jars = fs::read_to_string(list).unwrap();
    let jar = |name: &str| jars.split(':').find(|path| path.rsplit('/').next().unwrap().starts_with(name));
    let (framework, r8) = (jar("android-all").unwrap(), jar("r8-").unwrap());

    let mut code = files_under(sources);
    code.retain(|file| file.extension().is_some_and(|extension| extension == "java"));
    fs::write(folder.join("ShadowedObject.java"), MARKER).unwrap();
    let options = ["-proc:none", "-g", "--release", "17", "-d", "classes", "-cp", &jars];
    run(tool("javac").arg(format!("-J{BRIEF_JVM}")).args(options).arg("ShadowedObject.java").args(code));
    let d8 = [BRIEF_JVM, "-cp", r8, "com.android.tools.r8.D8", "--min-api", "26", "--output", "."];
    run(tool("java").args(d8).args(files_under(&folder.join("classes/kea"))));
    for app in APPS {
        let (apk, manifest) = (format!("{app}.apk"), sources.join(app).join("AndroidManifest.xml"));
        run(tool("aapt").args(["package", "-I", framework, "-F", &apk, "-M"]).arg(manifest));
        run(tool("aapt").args(["add", &apk, "classes.dex"]));
    }
}

fn run(command: &mut Command) {
    let program = command.get_program().display().to_string();
    let ran = command.output().unwrap_or_else(|error| panic!("these tests need `{program}`: {error}"));
    let said = [ran.stdout, ran.stderr].concat();
    assert!(ran.status.success(), "{program} failed:\n{}", String::from_utf8_lossy(&said));
}
