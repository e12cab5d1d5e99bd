//! From an APK's dex to classes that a JVM loads.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::apk::refused;
use super::cache::{Entry, Store, key_of, sha256_of, unwritable};
use super::process::{Progress, last_lines};
use super::sandbox::{Job, Sandbox};
use super::toolchain::{CLASS_PATH, Toolchain, converter_key};
use crate::device::android::read_app;
use crate::device::code::own_packages;
use crate::device::{Code, Fault};

const CONVERT_WITHIN: Duration = Duration::from_secs(1200);
const CONVERTER_MEMORY: u64 = 3 << 30;
const MOST_TABLE_BYTES: u64 = 64 << 20;
const KEPT_BYTES: u64 = 3 << 30;

/// The place in the cache of one APK's conversion.
pub struct Conversion<'a> {
    apk: &'a Path,
    store: Store,
    key: String,
}

/// An APK and its classes. The APK is a copy, so the user may build the app again during a run.
pub struct Converted(Entry);

impl Converted {
    /// Each part, with its place in the sandbox.
    pub fn mounts(&self) -> [(PathBuf, &'static str); 2] {
        let folder = self.0.path();
        [(folder.join("base.apk"), "/app/base.apk"), (folder.join("out/classes.jar"), "/app/classes.jar")]
    }

    /// `None` if no class lies in the app's packages.
    pub fn code(&self) -> Option<Code> {
        let mut jar =
            zip::ZipArchive::new(io::BufReader::new(fs::File::open(&self.mounts()[1].0).ok()?)).ok()?;
        let table = io::read_to_string(jar.by_name("kea/probes.tsv").ok()?.take(MOST_TABLE_BYTES)).ok()?;
        Some(Code::parse(&table)).filter(|code| !code.classes.is_empty())
    }
}

impl<'a> Conversion<'a> {
    pub fn of(apk: &'a Path, cache: &Path) -> Result<Self, Fault> {
        let hash =
            sha256_of(apk).map_err(|error| refused(apk, &format!("{error}; check that you may read it")))?;
        let key = key_of([hash.as_bytes(), converter_key().as_bytes()]);
        Ok(Self { apk, store: Store { path: cache.join("apps"), most_bytes: KEPT_BYTES }, key })
    }

    pub fn is_done(&self) -> bool {
        self.store.get(&self.key).is_some()
    }

    pub fn get(
        &self,
        sandbox: &Sandbox,
        toolchain: &Toolchain,
        progress: Progress,
    ) -> Result<Converted, Fault> {
        let convert = |folder: &Path| self.convert(folder, sandbox, toolchain, progress);
        self.store.get_or_build(&self.key, progress, convert).map(Converted)
    }

    fn convert(
        &self,
        folder: &Path,
        sandbox: &Sandbox,
        toolchain: &Toolchain,
        progress: Progress,
    ) -> Result<(), Fault> {
        let name = self.apk.file_name().unwrap_or_default().display();
        (progress.say)(format!("converting {name}, which is done once for each APK"));
        let (copy, out) = (folder.join("base.apk"), folder.join("out"));
        fs::copy(self.apk, &copy)
            .and_then(|_| fs::create_dir(&out))
            .map_err(|error| unwritable(folder, &error))?;
        let java = ["-XX:TieredStopAtLevel=1", "-Xmx2g", "-cp", CLASS_PATH];
        let arguments = java.into_iter().chain(["kea.convert.Main", "/app/base.apk", "/out/classes.jar"]);
        let packages = read_app(&[self.apk.to_owned()]).map_or(Vec::new(), |manifest| {
            let icon = manifest.launchers.first().map(|icon| manifest.aliases.get(icon).unwrap_or(icon));
            own_packages(&manifest.package, icon.map_or("", String::as_str))
        });
        let job = Job {
            readable: toolchain.mounts().into_iter().chain([(copy, "/app/base.apk")]).collect(),
            writable: Some((out.clone(), "/out")),
            arguments: arguments.map(str::to_owned).chain(packages).collect(),
            most_bytes: CONVERTER_MEMORY,
        };
        let failed = |cause: &str| {
            refused(
                self.apk,
                &format!("its code does not convert: {cause}\nTest it on a phone or an emulator."),
            )
        };
        let converted =
            sandbox.spawn(&job, None, progress.debug)?.finish("converting", CONVERT_WITHIN, progress)?;
        converted.map_err(|said| failed(&last_lines(&said, 3)))?;
        // A link would bring one of the user's files into the next sandbox.
        let is_file = out.join("classes.jar").symlink_metadata().is_ok_and(|jar| jar.is_file());
        if is_file { Ok(()) } else { Err(failed("the converter wrote no jar")) }
    }
}
