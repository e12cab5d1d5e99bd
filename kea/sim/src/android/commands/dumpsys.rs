//! `dumpsys`: the lines that tools look for, as each API level spells them.

use super::operands;
use crate::Quirk;
use crate::android::log_lines::uid;
use crate::android::{Android, component, identity};
use crate::phone::{LAUNCHER, Phone, Rect, Window, WindowKind};
use crate::shell::Io;
use crate::timing::cost;

/// An app's task: its number, its package, and its activities from the top down.
type Task = (usize, String, Vec<String>);

/// The tasks, the one in front first.
fn tasks(phone: &Phone) -> Vec<Task> {
    let apps = (10..).zip(&phone.packages).filter(|(_, (_, app))| !app.activities.is_empty());
    let apps = apps.map(|(id, (package, app))| {
        (id, package.clone(), app.activities.iter().rev().map(|activity| activity.name.clone()).collect())
    });
    let mut tasks: Vec<Task> =
        [(1, LAUNCHER.into(), vec![".Launcher".into()])].into_iter().chain(apps).collect();
    tasks.sort_by_key(|(_, package, _)| !phone.is_in_front(package));
    tasks
}

fn user_state(phone: &Phone, user: u32, package: &str) -> String {
    let Some(app) = phone.packages_of(user).get(package) else {
        return format!("    User {user}: installed=false hidden=false stopped=true enabled=0\n");
    };
    let line = |name: &String| {
        let flags: Vec<_> = app.permission_flags.get(name).into_iter().flatten().copied().collect();
        let flags = if flags.is_empty() { String::new() } else { format!(", flags=[ {}]", flags.join("|")) };
        format!("        {name}: granted={}{flags}\n", app.granted.contains(name))
    };
    format!(
        "    User {user}: installed=true hidden=false stopped={} enabled=0\n      runtime permissions:\n{}",
        app.pid.is_none(),
        app.manifest.permissions.iter().map(line).collect::<String>()
    )
}

impl Android {
    pub(super) fn dumpsys(&self, args: &[&str], io: &Io) -> i32 {
        self.take(cost::DUMPSYS, self.device.clock.now());
        let words = operands(args, &["-t"]);
        let mut phone = self.device.phone();
        let (frame, rotation) = (phone.frame(), phone.rotation());
        let text = match words[..] {
            _ if !phone.is_booted() => None,
            ["activity", "services", ..] => Some("ACTIVITY MANAGER SERVICES (dumpsys activity services)\n  (nothing)\n".into()),
            ["activity", "top"] => Some(self.top_activity(&phone)),
            ["activity", ..] => Some(self.activities(&phone)),
            ["window"] => Some(self.last_anr(&phone) + &["policy", "displays", "windows"].map(|part| self.window_state(&mut phone, part)).join("\n")),
            ["window", part] => Some(self.window_state(&mut phone, part)),
            ["package", package] => Some(self.package_state(&phone, package, args.contains(&"-f"))),
            ["input_method"] => Some(format!(
                "Current Input Method Manager state:\n  mCurMethodId={}\n  mShowRequested={1} mShowExplicitlyRequested=false mShowForced=false mInputShown={1}\n",
                super::settings::KEYBOARD_ID,
                frame.shows(WindowKind::Keyboard)
            )),
            ["display"] => Some(format!(
                "DISPLAY MANAGER (dumpsys display)\n  {}valid=true, displayId=0, orientation={rotation}, \
                 logicalFrame=Rect(0, 0 - {1}, {2}), physicalFrame=Rect(0, 0 - {1}, {2}), deviceWidth={1}, deviceHeight={2}}}{3}\n{4}",
                if self.api >= 29 { "mViewports=[DisplayViewport{type=INTERNAL, " } else { "mDefaultViewport=DisplayViewport{" },
                frame.screen.width(),
                frame.screen.height(),
                if self.api >= 29 { "]" } else { "" },
                if self.device.spec.has(Quirk::Frames) {
                    format!("    mSupportedModes=[{{id=1, width={}, height={}, fps=60.000004}}]", phone.size.0, phone.size.1)
                } else {
                    String::new()
                },
            )),
            ["input"] if self.api < 33 => Some(format!("INPUT MANAGER (dumpsys input)\n      SurfaceOrientation: {rotation}\n")),
            ["input"] => Some("INPUT MANAGER (dumpsys input)\n".into()),
            ["power"] => {
                let (wakefulness, state) = if frame.screen_on { ("Awake", "ON") } else { ("Asleep", "OFF") };
                Some(format!("POWER MANAGER (dumpsys power)\n\nPower Manager State:\n  mWakefulness={wakefulness}\n\nDisplay Power: state={state}\n"))
            }
            ["battery"] => Some("Current Battery Service state:\n  USB powered: true\n  status: 5\n  level: 100\n  scale: 100\n".into()),
            _ => None,
        };
        drop(phone);
        match text {
            Some(text) => io.say(text.trim_end()),
            None => io.fail(0, format!("Can't find service: {}", words.first().unwrap_or(&""))),
        }
    }

    fn record(&self, (id, package, _): &Task, activity: &str) -> String {
        let name = component(package, activity);
        format!(
            "ActivityRecord{{{:x} u{} {name}{} t{id}}}",
            identity(&name),
            self.device.spec.user,
            if self.api == 33 { "}" } else { "" }
        )
    }

    fn top_activity(&self, phone: &Phone) -> String {
        let (id, package, activities) = &tasks(phone)[0];
        let (name, pid) =
            (component(package, &activities[0]), phone.front().and_then(|app| app.pid).unwrap_or(2105));
        format!("TASK {package} id={id} userId=0\n  ACTIVITY {name} {:x} pid={pid}\n", identity(&name))
    }

    fn activities(&self, phone: &Phone) -> String {
        let mut text = "ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)\nDisplay #0 (activities from top to bottom):\n".to_owned();
        let tasks = tasks(phone);
        // Behind the lock screen no activity is resumed.
        let resumed = (!phone.is_locked()).then(|| self.record(&tasks[0], &tasks[0].2[0]));
        for (place, task @ (id, package, activities)) in tasks.iter().enumerate() {
            let (hash, size) = (identity(package), activities.len());
            let resumed = if place == 0 { resumed.as_ref() } else { None };
            text += &match self.api {
                30.. => format!(
                    "  * Task{{{hash:x} #{id} type=standard A={}:{package} U=0 visible={} mode=fullscreen sz={size}}}\n",
                    uid(package),
                    place == 0
                ),
                _ => format!(
                    "  Stack #{id}:\n    Task id #{id}\n    * TaskRecord{{{hash:x} #{id} A={package} U=0 sz={size}}}\n"
                ),
            };
            if self.api >= 32
                && let Some(record) = resumed
            {
                text += &format!("    topResumedActivity={record}\n");
            }
            for (depth, activity) in activities.iter().enumerate() {
                let gap = if self.api >= 33 { "  " } else { " " };
                text += &format!("    * Hist{gap}#{}: {}\n", size - 1 - depth, self.record(task, activity));
            }
            if self.api < 32
                && let Some(record) = resumed
            {
                text += &format!("    mResumedActivity: {record}\n");
            }
        }
        let label = if self.api >= 26 { "ResumedActivity" } else { "mFocusedActivity" };
        text.extend(resumed.map(|record| format!("\n  {label}: {record}\n")));
        let locked = phone.is_locked();
        text.extend(
            (self.api >= 26).then(|| format!("  KeyguardController:\n    mKeyguardShowing={locked}\n")),
        );
        text
    }

    /// From Android 10 it holds the display's state as it was then.
    fn last_anr(&self, phone: &Phone) -> String {
        let state = if !phone.has_had_anr {
            "  <no ANR has occurred since boot>"
        } else if self.api < 29 {
            "Last ANR continued"
        } else {
            "Last ANR continued\n    mAwake=true mScreenOnEarly=true mScreenOnFully=true"
        };
        format!("WINDOW MANAGER LAST ANR (dumpsys window lastanr)\n{state}\n\n")
    }

    fn window_state(&self, phone: &mut Phone, part: &str) -> String {
        let (frame, tasks, locked) = (phone.frame(), tasks(phone), phone.is_locked());
        let name = |title: &str| format!("Window{{{:x} u0 {title}}}", identity(title));
        let mut text = format!("WINDOW MANAGER {} (dumpsys window {part})\n", part.to_uppercase());
        match part {
            "policy" if self.api < 26 => {
                text += &format!(
                    "    mShowingLockscreen={locked} mShowingDream=false mDreamingLockscreen={locked}\n"
                )
            }
            "policy" => {
                text += &format!(
                    "    mShowingDream=false mDreamingLockscreen={locked}\n    KeyguardServiceDelegate\n      showing={locked}\n      secure=false\n"
                )
            }
            "displays" => {
                text += &format!(
                    "  Display: mDisplayId=0\n    init={}x{} {}dpi\n    mRotation={}\n",
                    phone.size.0, phone.size.1, phone.density, frame.rotation
                )
            }
            _ => text.extend(frame.windows.iter().rev().enumerate().map(|(at, window)| {
                format!(
                    "  Window #{at} {}:\n    mOwnerUid={} package={}\n{}",
                    name(&window.title),
                    uid(&window.package),
                    window.package,
                    self.keyboard_state(window)
                )
            })),
        }
        if part == if self.api >= 29 { "displays" } else { "policy" } {
            text += &format!("    mAwake={0} mScreenOnEarly={0} mScreenOnFully={0}\n", frame.screen_on);
        }
        if part == if self.api >= 29 { "displays" } else { "windows" } {
            let focus = frame.active().map_or("null".into(), |window| name(&window.title));
            let record = self.record(&tasks[0], &tasks[0].2[0]);
            let app = if self.api >= 30 {
                record
            } else {
                format!("AppWindowToken{{3f1c2d7 token=Token{{8a0b6e1 {record}}}}}")
            };
            text += &format!("  mCurrentFocus={focus}\n  mFocusedApp={app}\n");
        }
        text
    }

    fn keyboard_state(&self, window: &Window) -> String {
        if window.kind != WindowKind::Keyboard || !self.device.spec.has(Quirk::CoveringKeyboard) {
            return String::new();
        }
        let Rect { left, top, right, bottom } = window.root.bounds;
        format!(
            "    mViewVisibility=0x0 mHaveFrame=true mObscured=false\n    \
             touchable region=SkRegion(({left},{top},{right},{bottom}))\n    mHasSurface=true\n"
        )
    }

    fn package_state(&self, phone: &Phone, package: &str, filters: bool) -> String {
        let Some(app) = phone.users().into_iter().find_map(|user| phone.packages_of(user).get(package))
        else {
            return if self.api >= 26 {
                format!("Dexopt state:\n  Unable to find package: {package}\n")
            } else {
                String::new()
            };
        };
        let hash = identity(package);
        let entry = |(activity, categories): (&str, Vec<&str>)| {
            let name = component(package, activity);
            let mut text = format!("        {hash:x} {name}");
            if filters || self.api >= 26 {
                text += &format!(
                    " filter {:x}\n          Action: \"android.intent.action.MAIN\"",
                    identity(&name)
                );
                text.extend(
                    categories.iter().map(|category| format!("\n          Category: \"{category}\"")),
                );
            }
            text + "\n"
        };
        let permissions = app.manifest.permissions.iter();
        let requested: String = permissions.map(|name| format!("      {name}\n")).collect();
        let users: String =
            phone.users().into_iter().rev().map(|user| user_state(phone, user, package)).collect();
        let lines = [
            "Activity Resolver Table:\n  Non-Data Actions:\n      android.intent.action.MAIN:".into(),
            app.manifest.entries().into_iter().map(entry).collect(),
            format!("Packages:\n  Package [{package}] ({hash:x}):\n    userId={}", uid(package)),
            format!(
                "    codePath={}\n    versionCode=1 minSdk=23 targetSdk=34\n    versionName=1.0",
                self.code_path(package)
            ),
            format!(
                "    flags=[ {}{}HAS_CODE ALLOW_CLEAR_USER_DATA ]\n    firstInstallTime=2025-01-01 09:{:02}:00",
                if app.system { "SYSTEM " } else { "" },
                if app.debuggable { "DEBUGGABLE " } else { "" },
                app.first_install % 60
            ),
            format!(
                "    requested permissions:\n      android.permission.INTERNET\n{requested}    install permissions:"
            ),
            "      android.permission.INTERNET: granted=true".into(),
            users,
        ];
        lines.join("\n")
    }
}
