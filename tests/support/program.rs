//! Starting a suite, and reading what it left.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use kea::internal::harness::{self, Registration};
use kea_sim::Simulator;
use serde_json::Value;
use tempfile::TempDir;

/// Far past anything that these runs need, on any machine.
const HUNG: Duration = Duration::from_secs(300);
pub const SUITE: &str = "TEST_SUITE";

/// In a process that a [`Project`] started, runs that module's properties as a kea test target would.
pub fn run_suite_if_asked() -> Option<ExitCode> {
    kea_sim::run_stand_in_if_asked();
    let suite = format!("::{}", std::env::var(SUITE).ok()?);
    let mut registrations = Registration::all();
    registrations.retain(|registration| registration.module_path.ends_with(&suite));
    Some(harness::main_of(&registrations, ".", None))
}

/// A user's folder, in which suites run one after another.
pub struct Project(TempDir);

pub struct Running {
    child: Child,
    folder: PathBuf,
    streams: TempDir,
}

pub struct Ended {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// `Null` if the run wrote none.
    pub result: Value,
}

/// Runs a suite once, in a folder of its own.
pub fn run(suite: &str, arguments: &str) -> Ended {
    Project::new().run(suite, arguments)
}

impl Default for Project {
    fn default() -> Self {
        Self::new()
    }
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn with_config(self, text: &str) -> Self {
        std::fs::write(self.path("config.yml"), text).unwrap();
        self
    }

    /// The arguments are split at spaces. The device is the correct notes app unless they name another.
    pub fn run(&self, suite: &str, arguments: &str) -> Ended {
        self.start(suite, arguments, &[]).wait()
    }

    /// Reaches the simulator as a phone is reached: through the variable that names the adb server.
    pub fn start_on(&self, simulator: &Simulator, suite: &str, arguments: &str) -> Running {
        self.start_through(simulator.server_addr().port(), simulator, suite, arguments, &[])
    }

    /// The same through the adb server at `port`.
    pub fn start_through(
        &self,
        port: u16,
        simulator: &Simulator,
        suite: &str,
        arguments: &str,
        more_variables: &[(&str, &str)],
    ) -> Running {
        let port = port.to_string();
        let variables = [
            ("ANDROID_ADB_SERVER_PORT", port.as_str()),
            ("KEA_DEVICE", "all"),
            ("KEA_APP_PATH", simulator.package()),
            ("KEA_RESET", "clear"),
            ("KEA_REACTION_TIME", "0"),
            ("KEA_WAIT_TIMEOUT", "0"),
        ];
        self.start(suite, arguments, &[&variables, more_variables].concat())
    }

    pub fn start(&self, suite: &str, arguments: &str, variables: &[(&str, &str)]) -> Running {
        let streams = tempfile::tempdir().unwrap();
        let file = |name| std::fs::File::create(streams.path().join(name)).unwrap();
        let child = Command::new(std::env::current_exe().unwrap())
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            // No adb on the path, so that nothing can start a real server.
            .env_clear()
            .env("PATH", self.tools())
            .envs([(SUITE, suite), ("KEA_DEVICE", "sim:notes+fixed"), ("KEA_SEED", "1")])
            .env("KEA_POLICY", "random")
            .env("KEA_CACHE_DIR", self.path("cache"))
            .envs(variables.iter().copied())
            .stdin(Stdio::null())
            .stdout(file("out"))
            .stderr(file("err"))
            .spawn();
        Running { child: child.unwrap(), folder: self.0.path().into(), streams }
    }

    /// The steps of the latest run, as its log has them.
    pub fn steps(&self) -> Vec<Value> {
        let log = std::fs::read_to_string(self.path("output/latest/steps.jsonl")).unwrap();
        let events = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        events.filter(|event| event["event"] == "step").collect()
    }

    /// What each of them did, and where it led.
    pub fn walk(&self) -> Vec<String> {
        self.steps().iter().map(|step| format!("{} {}", step["text"], step["to"])).collect()
    }

    /// The saved failures, by name.
    pub fn saved(&self) -> Vec<PathBuf> {
        let mut files = files_under(&self.path("kea-regressions"));
        files.sort();
        files
    }

    fn tools(&self) -> PathBuf {
        let folder = self.path("bin");
        std::fs::create_dir_all(&folder).unwrap();
        for tool in ["sh", "env", "stty"] {
            let found = ["/bin", "/usr/bin"]
                .map(|bin| Path::new(bin).join(tool))
                .into_iter()
                .find(|path| path.exists());
            std::os::unix::fs::symlink(found.unwrap(), folder.join(tool)).ok();
        }
        folder
    }
}

pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .flat_map(|entry| if entry.path().is_dir() { files_under(&entry.path()) } else { vec![entry.path()] })
        .collect()
}

impl Running {
    pub fn wait_until(&mut self, what: &str, has_happened: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !has_happened(self) {
            let has_ended = self.child.try_wait().unwrap().is_some();
            assert!(
                !has_ended && began.elapsed() < HUNG || has_happened(self),
                "never saw {what}:\n{}",
                self.stream("err")
            );
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    pub fn has_said(&self, text: &str) -> bool {
        self.stream("err").contains(text)
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn wait(mut self) -> Ended {
        let began = Instant::now();
        let status = loop {
            match self.child.try_wait().unwrap() {
                Some(status) => break status,
                None => assert!(began.elapsed() < HUNG, "it hangs:\n{}", self.stream("err")),
            }
            std::thread::sleep(Duration::from_millis(10));
        };
        let result = std::fs::read(self.folder.join("output/latest/result.json"));
        let result = result.map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap());
        Ended { code: status.code(), stdout: self.stream("out"), stderr: self.stream("err"), result }
    }

    fn stream(&self, name: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.streams.path().join(name)).unwrap()).into_owned()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

impl Ended {
    pub fn output(&self) -> String {
        format!("{}\n{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "{}", self.output());
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.output().contains(text), "no {text:?} in:\n{}", self.output());
        self
    }

    pub fn tests(&self) -> &[Value] {
        self.result["properties"].as_array().map_or(&[], Vec::as_slice)
    }

    /// The entry of `result.json` whose name ends so.
    #[track_caller]
    pub fn test(&self, name: &str) -> &Value {
        let found = self.tests().iter().find(|test| test["name"].as_str().unwrap().ends_with(name));
        found.unwrap_or_else(|| panic!("no result for {name}:\n{}", self.output()))
    }

    #[track_caller]
    pub fn has_verdict(&self, name: &str, verdict: &str) -> &Self {
        assert_eq!(self.test(name)["verdict"], verdict, "{name}:\n{}", self.output());
        self
    }

    /// A test's only failure.
    #[track_caller]
    pub fn failure(&self, name: &str) -> &Value {
        match self.test(name)["failures"].as_array().map(Vec::as_slice) {
            Some([only]) => only,
            _ => panic!("{name} has not failed in exactly one way:\n{}", self.output()),
        }
    }
}

/// Gets past the notes app's welcome pages.
#[macro_export]
macro_rules! skip_welcome {
    () => {
        #[kea::initializer]
        fn skip_welcome(app: &App) {
            if app.screen().has(id("done")) {
                app.find(id("done")).click();
            }
        }
    };
}
