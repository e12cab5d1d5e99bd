//! `hidumper`, `power-shell` and `param`: what the system's services say of themselves.

use super::system::{Reply, System, TIMEOUT_OVERRIDE, options};
use super::{Release, cost, fault_log};

const SCREEN_TIMEOUT_MS: u32 = 600_000;

impl System {
    pub(super) fn hidumper(&self, args: &[&str]) -> Reply {
        let given = options(args, "sa", "").unwrap_or_default();
        let Some(service) = given.get(&'s') else {
            return Reply::failure("hidumper: invalid arg\nTry 'hidumper -h' for more information.");
        };
        self.device.spend(cost::HIDUMPER);
        let request: Vec<_> = given.get(&'a').unwrap_or(&"").split_whitespace().collect();
        let (name, text) = match (*service, &request[..]) {
            ("1201" | "HiviewService", ["-p", "Faultlogger", rest @ ..]) => {
                ("HiviewService", fault_log::query(self.logs.reports(), rest, self.release))
            }
            ("10" | "RenderService", ["screen"]) => ("RenderService", self.render_screen()),
            ("4607" | "DisplayManagerService", ["-a"]) => ("DisplayManagerService", self.display()),
            ("4607" | "DisplayManagerService", [request]) if request.contains(',') => {
                ("DisplayManagerService", self.inject_motion(request))
            }
            ("4606" | "WindowManagerService", request) => ("WindowManagerService", self.windows(request)),
            ("3301" | "PowerManagerService", ["-s" | "-a"]) => ("PowerManagerService", self.power_state()),
            ("3704" | "ScreenlockService", ["-all"]) => ("ScreenlockService", self.screen_lock()),
            (other, _) => (other, String::new()),
        };
        let (short, long) = ("-".repeat(31), "-".repeat(34));
        Reply { text: format!("\n{short}[ability]{short}\n\n\n{long}{name}{long}\n{text}"), status: 0 }
    }

    fn render_screen(&self) -> String {
        let phone = self.device.phone();
        let size = format!("{}x{}", phone.size.0, phone.size.1);
        let power = if phone.is_screen_on() { "ON" } else { "OFF" };
        let [status, render, physical, rate] = self.release.pick(
            ["powerstatus", "render size: ", "physical screen resolution: ", "refreshrate"],
            ["powerStatus", "render resolution=", "physical resolution=", "refreshRate"],
        );
        format!(
            "-- ScreenInfo\nscreen[0]: id=0, {status}=POWER_STATUS_{power}, backlight=51, \
             screenType=EXTERNAL_TYPE, {render}{size}, {physical}{size}, isvirtual=false, \
             skipFrameInterval_:1\n\n  supportedMode[0]: {size}, {rate}=120\n  \
             supportedMode[1]: {size}, {rate}=60\n  activeMode: {size}, {rate}=60\n"
        )
    }

    fn display(&self) -> String {
        let phone = self.device.phone();
        let (density, (width, height)) = ((f64::from(phone.density) / 160.0).to_string(), phone.size);
        let (degrees, is_turned) =
            ((u32::from(phone.rotation()) * 90).to_string(), phone.rotation() % 2 == 1);
        let (width, height) = if is_turned { (height, width) } else { (width, height) };
        let bounds = format!("0, 0, {width}, {height},");
        let rows = [
            ("Rotation:", &*degrees),
            ("Density:", &density),
            ("RefreshRate:", "60"),
            ("VirtualPixelRatio:", &density),
            ("ScreenRotation:", &degrees),
            ("Orientation:", "0"),
            ("Bounds<L,T,W,H>:", &bounds),
            ("PhyBounds<L,T,W,H>:", &bounds),
            ("AvailableArea<X,Y,W,H>", &bounds),
        ];
        let rows = rows.map(|(name, value)| format!("{name:30}{value}\n")).concat();
        format!("---------------- Screen ID: 0 ----------------\n[SCREEN PROPERTY]\n{rows}")
    }

    fn power_state(&self) -> String {
        let phone = self.device.phone();
        let (state, time) =
            (if phone.is_screen_on() { "AWAKE" } else { "SLEEP" }, phone.uptime().as_millis());
        let forced = phone.settings.get(TIMEOUT_OVERRIDE).map(|ms| format!("  OverrideTimeout={ms}ms"));
        let each = ["AWAKE", "INACTIVE", "SLEEP"].map(|state| {
            format!("State: {state}   Reason: INIT   Time: 0\n   Failure: INIT   Reason:    From: AWAKE   Time: 0\n")
        });
        format!(
            "POWER STATE DUMP:\nCurrent State: {state}  Reason: 1  Time: {time}\n\
             ScreenOffTime: Timeout={SCREEN_TIMEOUT_MS}ms{}\nDUMP EACH STATES:\n{}",
            forced.unwrap_or_default(),
            each.join("\n"),
        )
    }

    fn screen_lock(&self) -> String {
        let phone = self.device.phone();
        let (locked, on) = (phone.is_locked(), phone.is_screen_on());
        let screen = format!(" * screenState  \t\t{on}\t\tscreen on / off status\n");
        let rows = match self.release {
            Release::V5 => {
                format!(" * screenLocked  \t\t{locked}\t\twhether there is lock screen status\n{screen}")
            }
            Release::V6 => {
                format!("{screen} * deviceLocked  \t\tfalse\t\t100\n * screenLocked  \t\t{locked}\t\t100\n")
            }
        };
        format!("\n{}\n\n Screenlock system state\\tValue\\t\\tDescription\n{rows}\n", "-".repeat(33))
    }

    pub(super) fn power_shell(&self, args: &[&str]) -> Reply {
        let mut phone = self.device.phone();
        Reply::line(match *args {
            ["wakeup", ..] => {
                phone.set_screen_on(true);
                "WakeupDevice is called".into()
            }
            ["suspend", ..] => {
                phone.set_screen_on(false);
                "SuspendDevice is called".into()
            }
            ["timeout", "-o", ms] => {
                phone.settings.insert(TIMEOUT_OVERRIDE.into(), ms.into());
                format!("Override screen off time to {ms}")
            }
            ["timeout", "-r"] => {
                phone.settings.remove(TIMEOUT_OVERRIDE);
                "Restore screen off time".into()
            }
            _ => "usage: power-shell wakeup | suspend | timeout -o <ms> | timeout -r".to_owned(),
        })
    }

    pub(super) fn param(&self, args: &[&str]) -> Reply {
        let mut phone = self.device.phone();
        let built_in = [
            ("bootevent.boot.completed", if phone.is_booted() { "true" } else { "false" }),
            ("const.ohos.apiversion", self.release.pick("14", "20")),
            ("const.ohos.fullname", self.release.pick("OpenHarmony-5.0.2.126", "OpenHarmony-6.0.0.47")),
            ("const.product.brand", "kea"),
            ("const.product.cpu.abilist", "arm64-v8a"),
            ("const.product.devicetype", "phone"),
            ("const.product.model", "SIM-AL00"),
            ("const.product.name", "Simulated phone"),
            ("const.product.software.version", self.release.build()),
            ("const.security.developermode.state", "true"),
        ];
        Reply::line(match *args {
            ["get"] => built_in.map(|(name, value)| format!("    {name} = {value} ")).join("\n"),
            ["get", name] => {
                let set = phone.settings.get(&format!("param/{name}")).map(String::as_str);
                match set.or(built_in.iter().find(|known| known.0 == name).map(|known| known.1)) {
                    Some(value) => format!("{value} "),
                    None => format!("Get parameter \"{name}\" fail! errNum is:106!"),
                }
            }
            ["set", name, value] if name.starts_with("persist.ace.") || name.starts_with("debug.") => {
                phone.settings.insert(format!("param/{name}"), value.into());
                format!("Set parameter {name} {value} success")
            }
            ["set", name, value] => format!("Set parameter {name} {value} fail! errNum is:1001!"),
            _ => "usage: param get [name] | set name value".into(),
        })
    }
}
