//! A driver whose clock moves only by what each call would cost. The engine takes it for a phone in real time.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

use kea::internal::device::{
    Capability, Crash, CrashSearch, DeviceInfo, Driver, Fault, Image, Input, ShellOutput,
};
use kea::internal::screen::{
    Bounds, Flag, Key, Layout, Node, Orientation, Screen, ScreenBuilder, Widget, WindowKind,
};

use crate::app::{Line, Mishap, Notes, Quirks};

const TICK_MS: u64 = 10;
const DUMP_MS: u64 = 60;
const REACTION_MS: u64 = 80;
const STALL_MS: u64 = 2000;
const DIALOG_MS: u64 = 2000;
const LINE_HEIGHT: i32 = 100;
const LINE_WIDTH: i32 = 200;
const APP: &str = "org.example";

#[derive(Clone, Copy, PartialEq)]
enum Cover {
    Dialog { until: u64 },
    Suggestions,
    Alert { is_the_apps: bool },
}

pub struct Phone {
    info: DeviceInfo,
    quirks: Quirks,
    started: Instant,
    ms: u64,
    stored: Vec<String>,
    process: Option<Notes>,
    is_in_front: bool,
    cover: Option<Cover>,
    orientation: Orientation,
    /// Inputs on their way, each with the time at which it lands.
    pending: VecDeque<(u64, Input)>,
    inputs: u32,
    saves: u32,
}

impl Phone {
    pub fn new(quirks: Quirks) -> Self {
        let lacks = quirks.hides_freezes.then(|| (Capability::FreezeReports, "no reports".to_owned()));
        Self {
            info: DeviceInfo {
                app: APP.to_owned(),
                lacks: lacks.into_iter().collect(),
                ..Default::default()
            },
            quirks,
            started: Instant::now(),
            ms: 0,
            stored: vec!["Latest".to_owned()],
            process: None,
            is_in_front: false,
            cover: None,
            orientation: Orientation::Portrait,
            pending: VecDeque::new(),
            inputs: 0,
            saves: 0,
        }
    }

    fn pass(&mut self, ms: u64) {
        for _ in 0..ms.div_ceil(TICK_MS) {
            self.ms += TICK_MS;
            if let Some(app) = &mut self.process {
                app.timers.iter_mut().for_each(|(left, _)| *left = left.saturating_sub(TICK_MS));
                let due: Vec<_> = app.timers.extract_if(.., |(left, _)| *left == 0).collect();
                due.into_iter().for_each(|(_, later)| app.happen(later));
            }
            self.cover.take_if(|cover| matches!(cover, Cover::Dialog { until } if *until <= self.ms));
            while let Some((_, input)) = self.pending.pop_front_if(|(at, _)| *at <= self.ms) {
                self.land(&input);
            }
        }
    }

    fn land(&mut self, input: &Input) {
        if let Some(cover) = self.cover {
            if matches!((cover, input), (Cover::Suggestions, Input::Key(Key::Back))) {
                self.cover = None;
            }
            return;
        }
        let (Some(app), true) = (&mut self.process, self.is_in_front) else { return };
        match input {
            Input::Key(Key::Home) => self.is_in_front = false,
            Input::Key(Key::Back) => self.is_in_front = app.back(),
            Input::Rotate(to) if !self.quirks.is_locked_upright => self.orientation = *to,
            Input::SetText { field, text, .. } => {
                app.set_text(field.id(), text);
                self.cover = self.quirks.suggests_while_typing.then_some(Cover::Suggestions);
            }
            Input::Tap(at) => {
                let line = app.lines().into_iter().nth((at.y / LINE_HEIGHT) as usize);
                if let Some(line) = line.filter(|line| (line.left..line.left + LINE_WIDTH).contains(&at.x)) {
                    self.tap(&line);
                }
            }
            _ => {}
        }
    }

    fn tap(&mut self, line: &Line) {
        let Some(app) = &mut self.process else { return };
        self.saves += u32::from(line.id == "save");
        let mishap =
            self.quirks.on_save.filter(|(nth, _)| line.id == "save" && [0, self.saves].contains(nth));
        match mishap.map(|(_, mishap)| mishap) {
            None => app.tap(line),
            Some(Mishap::LosesText) => {
                app.set_text("body", "");
                app.tap(line);
            }
            Some(Mishap::Closes) => self.is_in_front = false,
            Some(Mishap::Dialog) => self.cover = Some(Cover::Dialog { until: self.ms + DIALOG_MS }),
            Some(Mishap::Hangs) => self.cover = Some(Cover::Alert { is_the_apps: true }),
            Some(Mishap::Dies) => self.end_process(),
        }
    }

    fn end_process(&mut self) {
        if let Some(app) = self.process.take() {
            self.stored = app.notes;
        }
        self.is_in_front = false;
    }

    fn screen(&self) -> Screen {
        let display = Bounds::new(0, 0, 1000, 4000);
        let (mut builder, mut windows) = (ScreenBuilder::default(), Vec::new());
        let mut window = |kind, package: &str, bounds, lines: Vec<Line>| {
            windows.push((windows.len(), kind, bounds));
            let widget = |class: &str| Widget {
                class: class.into(),
                package: package.into(),
                bounds,
                ..Default::default()
            };
            builder.open(widget("Frame")).unwrap();
            let has_list = lines.first().is_some_and(|line| line.id == "add");
            let (rows, others): (Vec<_>, Vec<_>) = (0..).zip(lines).partition(|(_, line)| line.id == "title");
            others
                .into_iter()
                .for_each(|(position, line)| add_line(&mut builder, widget("View"), position, line));
            if has_list {
                builder.open(widget("List")).unwrap();
                rows.into_iter()
                    .for_each(|(position, line)| add_line(&mut builder, widget("View"), position, line));
                builder.close();
            }
            builder.close();
        };
        let says = |text: &str| vec![Line { id: "message", text: text.to_owned(), left: 0 }];
        match self.cover {
            Some(Cover::Alert { .. }) => {
                window(WindowKind::Alert, "android", display, says("It is not responding"))
            }
            Some(_) => window(WindowKind::Foreign, "android", Bounds::new(0, 100, 1000, 300), says("Hello")),
            None => {}
        }
        match &self.process {
            _ if matches!(self.cover, Some(Cover::Alert { .. })) => {}
            Some(app) if self.is_in_front => window(WindowKind::App, APP, display, app.lines()),
            _ => window(WindowKind::Foreign, "launcher", display, says("Home")),
        }
        let as_dumped: fn(&str) -> Cow<'_, str> = |text| Cow::Borrowed(text);
        builder.finish(Layout { windows, display, orientation: self.orientation, as_dumped, activity: None })
    }
}

fn add_line(builder: &mut ScreenBuilder, blank: Widget, position: i32, line: Line) {
    let bounds =
        Bounds::new(line.left, position * LINE_HEIGHT, line.left + LINE_WIDTH, (position + 1) * LINE_HEIGHT);
    let mut widget = Widget { id: line.id.to_owned(), text: line.text, bounds, ..blank };
    widget.flags.set(Flag::Enabled, true);
    widget.flags.set(Flag::Editable, ["body", "query"].contains(&line.id));
    widget.flags.set(Flag::Clickable, ["add", "title", "save", "delete", "undo"].contains(&line.id));
    builder.open(widget).unwrap();
    builder.close();
}

impl Driver for Phone {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn now(&self) -> Instant {
        self.started + Duration::from_millis(self.ms)
    }

    fn wait(&mut self, time: Duration) -> Result<(), Fault> {
        self.pass(time.as_millis() as u64);
        Ok(())
    }

    fn dump(&mut self) -> Result<Screen, Fault> {
        let screen = self.screen();
        self.pass(DUMP_MS);
        Ok(screen)
    }

    fn send(&mut self, input: &Input) -> Result<(), Fault> {
        self.inputs += 1;
        if self.quirks.freezes_after_inputs == 0 || self.inputs <= self.quirks.freezes_after_inputs {
            let delay = if self.inputs == self.quirks.stalls_at_input { STALL_MS } else { REACTION_MS };
            self.pending.push_back((self.ms + delay, input.clone()));
        }
        self.pass(TICK_MS);
        Ok(())
    }

    fn launch(&mut self) -> Result<(), Fault> {
        if self.process.is_none() {
            self.process = Some(Notes::start(self.quirks, self.stored.clone()));
            self.cover = self.quirks.has_alert_at_launch.then_some(Cover::Alert { is_the_apps: false });
        }
        self.is_in_front = true;
        Ok(())
    }

    fn stop(&mut self) -> Result<(), Fault> {
        self.end_process();
        self.pending.clear();
        self.cover = None;
        self.orientation = Orientation::Portrait;
        Ok(())
    }

    fn clear(&mut self) -> Result<(), Fault> {
        self.stop()?;
        self.stored = vec!["Latest".to_owned()];
        Ok(())
    }

    fn is_running(&mut self) -> Result<Option<bool>, Fault> {
        Ok(Some(self.process.is_some()))
    }

    fn recover(&mut self, _: Duration, _: &dyn Fn() -> bool) -> Result<(), Fault> {
        if self.cover.take() == Some(Cover::Alert { is_the_apps: true }) {
            self.end_process();
        }
        Ok(())
    }

    fn activity(&mut self) -> Result<Option<String>, Fault> {
        Ok(None)
    }

    fn screenshot(&mut self) -> Result<Image, Fault> {
        if let Some(app) = self.process.as_mut().filter(|_| self.quirks.starts_selling) {
            app.is_selling = true;
            self.pass(100);
        }
        if self.quirks.has_pixels {
            return Ok(Image { bytes: b"pixels".to_vec(), extension: "png" });
        }
        Err(Fault::Unsupported("it has no pixels".to_owned()))
    }

    fn take_toast(&mut self) -> Result<Option<String>, Fault> {
        Ok(None)
    }

    fn exact_text(&mut self, node: &Node) -> Result<String, Fault> {
        Ok(node.text().to_owned())
    }

    fn shell(&mut self, _: &str, _: Duration) -> Result<ShellOutput, Fault> {
        Err(Fault::Unsupported("it has no shell".to_owned()))
    }

    fn interactive_command(&mut self, _: &str) -> Result<String, Fault> {
        Err(Fault::Unsupported("it has no shell".to_owned()))
    }

    fn take_crashes(&mut self, _: CrashSearch) -> Result<Vec<Crash>, Fault> {
        Ok(Vec::new())
    }

    fn take_log(&mut self) -> Vec<String> {
        Vec::new()
    }

    fn close(&mut self) -> Vec<String> {
        Vec::new()
    }
}
