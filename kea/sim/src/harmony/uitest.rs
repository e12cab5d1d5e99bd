//! `uitest`, and `snapshot_display`.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use super::layout::{self, Options};
use super::nodes::{self, Context, MainWindow};
use super::system::{Reply, System, options};
use super::{Release, cost};
use crate::phone::Frame;
use crate::{Fault, Quirk, draw};

const USAGE: &str = "usage: uitest <command> [options]\n\
    help\nscreenCap [-p <savePath>]\ndumpLayout [-p <savePath>] [-i] [-a]\nuiInput\n--version";
const NO_WINDOWS: &str = "Get window nodes failed";
/// uitest offers a dump that it cannot make to a daemon, and none answers.
const NO_DAEMON: &str = "Wait for subscribe uitest.broadcast.command.reply timeout";
const TEMPORARY: &str = "/data/local/tmp";

/// The last dump, since most screens are dumped more than once.
pub(super) struct LastDump {
    frame: Arc<Frame>,
    request: (Context, Options),
    json: Arc<str>,
}

fn dump_failure(cause: &str) -> Reply {
    Reply::failure(format!("DumpLayout failed:{cause}"))
}

impl System {
    pub(super) fn uitest(&self, args: &[&str], group: &str) -> Reply {
        match *args {
            [] => Reply::failure(format!("Missing argument\n{USAGE}")),
            ["dumpLayout", ref rest @ ..] => self.dump_layout(rest, group),
            ["screenCap", ref rest @ ..] => self.screen_cap(rest),
            ["uiInput", ref rest @ ..] => self.ui_input(rest),
            ["--version", ..] => Reply::line(self.release.pick("5.0.1.2", "6.0.2.1")),
            ["help", ..] => Reply::line(USAGE),
            // With no agent.so to load, the daemon ends at once.
            ["start-daemon", _, ..] => Reply::default(),
            [other, ..] => Reply::failure(format!("Illegal argument: {other}\n{USAGE}")),
        }
    }

    /// The path after `-p`, or else one that is new each time.
    fn save_path(&self, given: &HashMap<char, &str>, stem: &str, extension: &str) -> String {
        let fresh = || format!("{TEMPORARY}/{stem}_{}000.{extension}", self.logs.now().0);
        given.get(&'p').map_or_else(fresh, |path| path.to_string())
    }

    fn dump_layout(&self, args: &[&str], group: &str) -> Reply {
        let Some(given) = options(args, self.release.pick("p", "pbwmd"), "ia") else {
            return Reply::failure(USAGE);
        };
        let options = Options {
            list: given.contains_key(&'i'),
            fonts: given.contains_key(&'a'),
            unmerged: given.get(&'m') == Some(&"false"),
            bundle: given.get(&'b').map(|bundle| bundle.to_string()),
            window: given.get(&'w').map(|id| id.to_string()),
        };
        if options.list && options.fonts {
            return Reply::failure("The -a and -i options cannot be used together.");
        }
        let path = self.save_path(&given, "layout", "json");
        // The file is emptied before anything else can fail, and stays.
        if let Err(cause) = self.write_file(&path, b"") {
            return dump_failure(&format!("Error path:{path}{cause}"));
        }
        let taken = {
            let mut state = self.state();
            let taken =
                state.held_until.is_some_and(|until| Instant::now() < until) || state.dumping.is_some();
            if !taken {
                state.dumping = Some(group.into());
            }
            taken
        };
        if taken {
            self.device.spend(cost::REFUSED_DUMP);
            return dump_failure(NO_DAEMON);
        }
        let dumped = self.dump(options, group);
        self.end_dump(group);
        match dumped {
            Ok(json) => {
                self.device.phone().files.write(&path, &json);
                Reply::line(format!("DumpLayout saved to:{path}"))
            }
            Err(reply) => reply,
        }
    }

    /// Ends the dump of this process group, if it has one. The end of its connection does not.
    pub(super) fn end_dump(&self, group: &str) {
        self.state().dumping.take_if(|own| own == group);
        self.device.wake();
    }

    fn dump(&self, options: Options, group: &str) -> Result<Vec<u8>, Reply> {
        let cost = if self.device.spec.has(Quirk::SlowDumps) { cost::SLOW_DUMP } else { cost::DUMP };
        self.device.spend(cost / 2);
        let frame = self.device.frame_for_dump();
        let booted = self.device.phone().is_booted();
        let context = self.context();
        self.device.spend(cost / 2);
        if !booted || frame.windows.is_empty() {
            return Err(dump_failure(NO_WINDOWS));
        }
        let spoiled = self.state().spoiled_dumps.pop_front();
        match spoiled {
            Some(Fault::AgentKilled) => Err(Reply { text: "Killed\n".into(), status: 137 }),
            Some(Fault::AgentHangs) => {
                self.device
                    .wait_for(self.device.outage() * 10, |_| self.state().dumping.as_deref() != Some(group));
                Err(dump_failure(NO_DAEMON))
            }
            Some(Fault::AgentDisconnected) => Err(dump_failure(NO_WINDOWS)),
            Some(Fault::EmptyDumps) => Ok(layout::to_json(&[], frame.screen, self.release, &options).into()),
            _ => {
                let json = self.layout(frame, (context, options));
                let kept = if spoiled == Some(Fault::CutDumps) { json.len() / 2 } else { json.len() };
                Ok(json.as_bytes()[..kept].to_vec())
            }
        }
    }

    fn context(&self) -> Context {
        let front = self.device.phone().front().map(|app| (app.manifest.package.clone(), app.pid));
        let (bundle, pid) = front.unwrap_or_default();
        let composing = self.state().pinyin.clone().unwrap_or_default();
        let main_window = match self.device.phone().stats.dumps % 9 {
            7 if self.device.spec.has(Quirk::MissingWindows) => MainWindow::Unread,
            8 if self.device.spec.has(Quirk::MissingWindows) => MainWindow::Nameless,
            _ => MainWindow::Read,
        };
        Context {
            composing,
            main_window,
            release: self.release,
            ability: self.entry(&bundle).ability,
            window_id: 100 + pid.unwrap_or_default() % 900,
            hides_prompts: self.release == Release::V6 && self.device.spec.seed % 2 == 1,
        }
    }

    fn layout(&self, frame: Arc<Frame>, request: (Context, Options)) -> Arc<str> {
        let last = &mut self.state().last_dump;
        last.take_if(|last| !Arc::ptr_eq(&last.frame, &frame) || last.request != request);
        let dump = last.get_or_insert_with(|| {
            let scenes = nodes::scenes(&frame, &request.0);
            let json = layout::to_json(&scenes, frame.screen, self.release, &request.1).into();
            LastDump { frame, request, json }
        });
        dump.json.clone()
    }

    fn frame_for_screenshot(&self) -> Arc<Frame> {
        self.device.count(|stats| stats.screenshots += 1);
        self.device.phone().frame()
    }

    fn screen_cap(&self, args: &[&str]) -> Reply {
        let Some(given) = options(args, self.release.pick("p", "pd"), "") else {
            return Reply::failure("USAGE: uitest screenCap -p <path>");
        };
        let path = self.save_path(&given, "screenCap", "png");
        let mut image = draw::png(&self.frame_for_screenshot());
        self.device.spend(cost::SCREEN_CAP);
        // The file is not emptied first, so the end of a longer one stays.
        let old = self.device.phone().files.read(&path).unwrap_or_default();
        image.extend(old.get(image.len()..).unwrap_or_default());
        match self.write_file(&path, &image) {
            Ok(()) => Reply::line(format!("ScreenCap saved to {path}")),
            Err(_) => Reply::failure("ScreenCap failed: "),
        }
    }

    pub(super) fn snapshot_display(&self, args: &[&str]) -> Reply {
        let Some(given) = options(args, "fiwht", "") else {
            return Reply::failure("usage: snapshot_display [-i displayId] [-f output_file] [-t type]");
        };
        let kind = if given.get(&'t') == Some(&"png") { "png" } else { "jpeg" };
        let fresh = || format!("{TEMPORARY}/snapshot_{}.{kind}", self.logs.now().digits());
        let path = given.get(&'f').map_or_else(fresh, |path| path.to_string());
        let frame = self.frame_for_screenshot();
        let image = if kind == "png" { draw::png(&frame) } else { draw::jpeg(&frame) };
        self.device.spend(cost::SNAPSHOT);
        if !path.ends_with(&format!(".{kind}")) || self.write_file(&path, &image).is_err() {
            return Reply { text: format!("error: filename {path} invalid!\n"), status: 255 };
        }
        let size = format!("width: {}, height: {}", frame.screen.width(), frame.screen.height());
        Reply::line(format!(
            "process: display 0, file type: {kind}, {size}\n\n\
             success: snapshot display 0 , write to {path} as {kind}, {size}"
        ))
    }
}
