//! Writes a minimal APK, and reads what the package manager needs from one.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::{Manifest, Spec, SpecError};

const MANIFEST: &str = "AndroidManifest.xml";
const MAX_ENTRY: u64 = 64 * 1024 * 1024;
const NONE: u32 = u32::MAX;
const STRING: u32 = 0x03;
const NUMBER: u32 = 0x10;
const BOOLEAN: u32 = 0x12;
/// Android's attributes come first in the string pool, in the order of their resource ids.
const ATTRIBUTES: [(&str, u32); 8] = [
    ("label", 0x0101_0001),
    ("name", 0x0101_0003),
    ("debuggable", 0x0101_000f),
    ("exported", 0x0101_0010),
    ("minSdkVersion", 0x0101_020c),
    ("versionCode", 0x0101_021b),
    ("targetSdkVersion", 0x0101_0270),
    ("testOnly", 0x0101_0272),
];

/// An APK with a real binary manifest and no code. The simulator knows an app by its package, so
/// installing this installs the app.
#[derive(Clone, Debug)]
pub struct Apk {
    pub(super) manifest: Manifest,
    pub(super) split: Option<String>,
    pub(super) min_sdk: u32,
    pub(super) target_sdk: u32,
    pub(super) test_only: bool,
    pub(super) debuggable: bool,
    pub(super) version: u32,
}

impl Apk {
    /// The APK of a simulated phone's app.
    pub fn of(spec: &Spec) -> Result<Self, SpecError> {
        Ok(Self::new(spec.resolve()?.manifest()).debuggable(spec.debuggable))
    }

    /// The APK of any app.
    pub fn new(manifest: Manifest) -> Self {
        Self {
            manifest,
            split: None,
            min_sdk: 23,
            target_sdk: 34,
            test_only: false,
            debuggable: true,
            version: 1,
        }
    }

    /// Makes it a split, such as `config.en`, which has no activity and installs only with its base.
    pub fn split(self, name: impl Into<String>) -> Self {
        Self { split: Some(name.into()), ..self }
    }

    /// The lowest API level that it installs on.
    pub fn min_sdk(self, min_sdk: u32) -> Self {
        Self { min_sdk, ..self }
    }

    /// The API level that it was built for. From API 29, one below 23 brings Android's prompts for old apps.
    pub fn target_sdk(self, target_sdk: u32) -> Self {
        Self { target_sdk, ..self }
    }

    /// Whether it is a debug build. It is by default.
    pub fn debuggable(self, debuggable: bool) -> Self {
        Self { debuggable, ..self }
    }

    /// Its version code. A lower one than is installed needs `-d`, and a debug build to replace.
    pub fn version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Makes it install only with `-t`.
    pub fn test_only(self) -> Self {
        Self { test_only: true, ..self }
    }

    /// Writes the file.
    pub fn write(&self, path: impl AsRef<Path>) -> io::Result<()> {
        std::fs::write(path, self.bytes()?)
    }

    pub(crate) fn bytes(&self) -> io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file(MANIFEST, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
        zip.write_all(&self.binary_manifest())?;
        Ok(zip.finish()?.into_inner())
    }

    fn binary_manifest(&self) -> Vec<u8> {
        use Value::{Boolean, Number, Text};
        let mut xml = Xml { strings: ATTRIBUTES.map(|(name, _)| name.to_owned()).into(), body: Vec::new() };
        let namespace = [xml.string("android"), xml.string(ANDROID)];
        xml.node(0x100, &namespace);
        let mut root = vec![("versionCode", Number(self.version)), ("package", Text(&self.manifest.package))];
        root.extend(self.split.as_deref().map(|split| ("split", Text(split))));
        xml.element("manifest", &root, |xml| {
            xml.element(
                "uses-sdk",
                &[("minSdkVersion", Number(self.min_sdk)), ("targetSdkVersion", Number(self.target_sdk))],
                |_| {},
            );
            for permission in &self.manifest.permissions {
                xml.element("uses-permission", &[("name", Text(permission))], |_| {});
            }
            let application = [
                ("label", Text(&self.manifest.label)),
                ("debuggable", Boolean(self.debuggable)),
                ("testOnly", Boolean(self.test_only)),
            ];
            xml.element("application", &application, |xml| {
                let entries = if self.split.is_none() { self.manifest.entries() } else { Vec::new() };
                for (activity, categories) in entries {
                    xml.element(
                        "activity",
                        &[("name", Text(activity)), ("exported", Boolean(true))],
                        |xml| {
                            xml.element("intent-filter", &[], |xml| {
                                xml.element(
                                    "action",
                                    &[("name", Text("android.intent.action.MAIN"))],
                                    |_| {},
                                );
                                for category in categories {
                                    xml.element("category", &[("name", Text(category))], |_| {});
                                }
                            });
                        },
                    );
                }
            });
        });
        xml.node(0x101, &namespace);
        xml.finish()
    }

    /// Reads an APK, or gives `None` if it is not one.
    pub(super) fn read(bytes: &[u8]) -> Option<Self> {
        let xml = unzip(bytes, MANIFEST)?;
        let word = |at: usize| Some(u32::from_le_bytes(xml.get(at..at + 4)?.try_into().ok()?));
        let half = |at: usize| Some(usize::from(u16::from_le_bytes(xml.get(at..at + 2)?.try_into().ok()?)));
        // The pool is the first chunk, at 8.
        let string = |index: u32| {
            let offset =
                word(8 + half(10)? + 4 * Some(index).filter(|index| Some(*index) < word(16))? as usize)?;
            let at = 8 + word(28)? as usize + offset as usize;
            if word(24)? & 0x100 == 0 {
                let units = (0..half(at)?).map(|unit| half(at + 2 + 2 * unit).map(|unit| unit as u16));
                return String::from_utf16(&units.collect::<Option<Vec<_>>>()?).ok();
            }
            let skip_length = |at: usize| Some(at + if *xml.get(at)? < 0x80 { 1 } else { 2 });
            let text = xml.get(skip_length(skip_length(at)?)?..)?.split(|byte| *byte == 0).next()?;
            Some(String::from_utf8_lossy(text).into_owned())
        };
        let (mut apk, mut activity, mut launcher, mut at) = (None::<Self>, None, None, 8);
        while let Some(size) = word(at + 4).filter(|size| *size >= 8) {
            if half(at)? == 0x102 {
                let attribute = |name: &str| {
                    let (first, stride) = (at + 16 + half(at + 24)?, half(at + 26)?);
                    let mut places = (0..half(at + 28)?).map(|index| first + index * stride);
                    word(places.find(|place| word(place + 4).and_then(string).as_deref() == Some(name))? + 16)
                };
                let text = |name| attribute(name).and_then(string);
                match (string(word(at + 20)?)?.as_str(), &mut apk) {
                    ("manifest", None) => {
                        let package = text("package")?;
                        let manifest = Manifest::new(&package, package.rsplit('.').next()?);
                        let version = attribute("versionCode").unwrap_or(0);
                        apk = Some(Self { split: text("split"), version, ..Self::new(manifest) });
                    }
                    ("uses-sdk", Some(apk)) => {
                        apk.min_sdk = attribute("minSdkVersion").unwrap_or(1);
                        apk.target_sdk = attribute("targetSdkVersion").unwrap_or(apk.min_sdk);
                    }
                    ("uses-permission", Some(apk)) => apk.manifest.permissions.extend(text("name")),
                    ("application", Some(apk)) => {
                        apk.test_only = attribute("testOnly").unwrap_or(0) != 0;
                        apk.debuggable = attribute("debuggable").unwrap_or(0) != 0;
                    }
                    ("activity" | "activity-alias", _) => activity = text("name"),
                    ("category", _) if text("name").as_deref() == Some(LAUNCHER) => {
                        launcher = launcher.or(activity.take())
                    }
                    _ => {}
                }
            }
            at += size as usize;
        }
        let mut apk = apk?;
        if let Some(name) = launcher {
            apk.manifest.launcher = if name.contains('.') { name } else { format!(".{name}") };
        }
        Some(apk)
    }
}

pub(super) fn unzip(bytes: &[u8], name: &str) -> Option<Vec<u8>> {
    let (mut archive, mut entry) = (ZipArchive::new(Cursor::new(bytes)).ok()?, Vec::new());
    archive.by_name(name).ok()?.take(MAX_ENTRY).read_to_end(&mut entry).ok()?;
    Some(entry)
}

const ANDROID: &str = "http://schemas.android.com/apk/res/android";
const LAUNCHER: &str = "android.intent.category.LAUNCHER";

#[derive(Clone, Copy)]
enum Value<'a> {
    Text(&'a str),
    Number(u32),
    Boolean(bool),
}

/// Android's binary XML, as it is being written.
struct Xml {
    strings: Vec<String>,
    body: Vec<u8>,
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn chunk(kind: u32, header: &[u32], body: &[u8]) -> Vec<u8> {
    let header_size = 8 + 4 * header.len() as u32;
    [&words(&[kind | header_size << 16, header_size + body.len() as u32]), &words(header), body].concat()
}

impl Xml {
    fn string(&mut self, text: &str) -> u32 {
        if !self.strings.iter().any(|known| known == text) {
            self.strings.push(text.into());
        }
        self.strings.iter().position(|known| known == text).unwrap_or(0) as u32
    }

    fn node(&mut self, kind: u32, body: &[u32]) {
        self.body.extend(chunk(kind, &[1, NONE], &words(body)));
    }

    fn element(&mut self, name: &str, attributes: &[(&str, Value)], children: impl FnOnce(&mut Self)) {
        let name = self.string(name);
        let mut body = vec![NONE, name, 20 | 20 << 16, attributes.len() as u32, 0];
        for (attribute, value) in attributes {
            let attribute = self.string(attribute);
            let namespace = if (attribute as usize) < ATTRIBUTES.len() { self.string(ANDROID) } else { NONE };
            let (raw, kind, data) = match *value {
                Value::Text(text) => (self.string(text), STRING, self.string(text)),
                Value::Number(number) => (NONE, NUMBER, number),
                Value::Boolean(truth) => (NONE, BOOLEAN, if truth { NONE } else { 0 }),
            };
            body.extend([namespace, attribute, raw, 8 | kind << 24, data]);
        }
        self.node(0x102, &body);
        children(self);
        self.node(0x103, &[NONE, name]);
    }

    fn finish(self) -> Vec<u8> {
        let (mut offsets, mut data) = (Vec::new(), Vec::new());
        for text in &self.strings {
            offsets.push(data.len() as u32);
            let units =
                [text.encode_utf16().count() as u16].into_iter().chain(text.encode_utf16()).chain([0]);
            data.extend(units.flat_map(u16::to_le_bytes));
        }
        data.resize(data.len().next_multiple_of(4), 0);
        let count = offsets.len() as u32;
        let pool = chunk(0x001, &[count, 0, 0, 28 + 4 * count, 0], &[words(&offsets), data].concat());
        let resource_ids = chunk(0x180, &[], &words(&ATTRIBUTES.map(|(_, id)| id)));
        chunk(0x003, &[], &[pool, resource_ids, self.body].concat())
    }
}
