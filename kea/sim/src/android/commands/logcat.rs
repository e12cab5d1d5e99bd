//! `logcat`, `log` and `date`.

use std::fmt::Write;
use std::time::Duration;

use super::{operands, option};
use crate::android::Android;
use crate::android::log::{self, ALL_BUFFERS, Entry, ZONE_HOURS, civil, stamp};
use crate::shell::Io;

const PRIORITIES: &str = "VDIWEFS";

#[derive(Default)]
struct Reader<'a> {
    buffers: Vec<&'a str>,
    formats: Vec<&'a str>,
    /// The least priority for each tag; a later one wins.
    filters: Vec<(&'a str, usize)>,
    pid: Option<u32>,
    since: u64,
    last: Option<usize>,
    follows: bool,
    clears: bool,
    /// The buffers whose divider has been printed.
    begun: Vec<&'static str>,
}

fn rank(priority: char) -> usize {
    PRIORITIES.find(priority.to_ascii_uppercase()).unwrap_or(0)
}

/// The time that `-T` names, on the phone's clock.
fn parse_time(text: &str, api: u32) -> Option<u64> {
    let (whole, fraction) = text.split_once('.')?;
    let millis: u64 = format!("{fraction:0<3}").get(..3)?.parse().ok()?;
    let numbers: Vec<u64> = whole
        .split(['-', ' ', ':'])
        .map(|number| number.parse::<u32>().ok().map(u64::from))
        .collect::<Option<_>>()?;
    let (year, [month, day, hour, minute, second]) = match numbers[..] {
        [seconds] if api >= 24 => return Some(seconds * 1000 + millis),
        [year, ref rest @ ..] if rest.len() == 5 && api >= 24 => (year, rest.try_into().ok()?),
        ref rest => (civil(log::now(), ZONE_HOURS)[0], <[u64; 5]>::try_from(rest).ok()?),
    };
    let date = chrono::NaiveDate::from_ymd_opt(year as i32, month as u32, day as u32)?;
    let at = date.and_hms_opt(hour as u32, minute as u32, second as u32)?;
    let seconds = u64::try_from(at.and_utc().timestamp()).ok()?;
    seconds.saturating_sub(ZONE_HOURS * 3600).checked_mul(1000).map(|time| time + millis)
}

impl<'a> Reader<'a> {
    fn parse(mut args: &[&'a str], api: u32) -> Result<Self, String> {
        let mut reader = Self { follows: true, ..Self::default() };
        while let Some(&arg) = args.split_off_first() {
            let (name, attached) =
                arg.split_once('=').map_or((arg, None), |(name, value)| (name, Some(value)));
            let mut value = || {
                attached
                    .or_else(|| args.split_off_first().copied())
                    .ok_or(format!("Option {arg} needs an argument"))
            };
            match name {
                "-d" => reader.follows = false,
                "-c" => reader.clears = true,
                "-s" => reader.filters.insert(0, ("*", rank('S'))),
                "-v" => reader.formats.extend(value()?.split(',')),
                "-b" => reader.buffers.extend(value()?.split(',')),
                "--pid" if api >= 24 => reader.pid = value()?.parse().ok(),
                "-t" | "-T" => {
                    let value = value()?;
                    reader.follows &= name == "-T";
                    reader.last = value.parse().ok();
                    if reader.last.is_none() {
                        reader.since =
                            parse_time(value, api).ok_or(format!("{name} \"{value}\" not in time format"))?;
                    }
                }
                _ if name.starts_with('-') => return Err(format!("Unrecognized Option {arg}")),
                _ => reader.filters.extend(arg.split([' ', ',']).map(|filter| {
                    let (tag, priority) = filter.split_once(':').unwrap_or((filter, "V"));
                    (tag, priority.chars().next().map_or(0, rank))
                })),
            }
        }
        if api < 24 && reader.formats.iter().any(|format| ["epoch", "year", "UTC"].contains(format)) {
            return Err("Invalid parameter to -v".into());
        } else if reader.buffers.contains(&"all") {
            reader.buffers = ALL_BUFFERS.into();
        } else if reader.buffers.is_empty() || reader.buffers.contains(&"default") {
            reader.buffers.extend(&ALL_BUFFERS[..3]);
        }
        Ok(reader)
    }

    fn print(&mut self, entries: &[Entry]) -> String {
        let mut text = String::new();
        for entry @ Entry { pid, tid, priority, tag, .. } in entries {
            if !self.begun.contains(&entry.buffer) && self.buffers.len() > 1 {
                self.begun.push(entry.buffer);
                let _ = writeln!(text, "--------- beginning of {}", entry.buffer);
            }
            let least =
                |wanted: &str| self.filters.iter().rfind(|(tag, _)| *tag == wanted).map(|(_, rank)| *rank);
            if rank(*priority) < least(tag).or(least("*")).unwrap_or(0)
                || self.pid.is_some_and(|wanted| wanted != *pid)
            {
                continue;
            }
            let has = |format| self.formats.contains(&format);
            let time = if has("epoch") {
                format!("{:>15}.{:03}", entry.time / 1000, entry.time % 1000)
            } else {
                stamp(entry.time).split_off(if has("year") { 0 } else { 5 })
            };
            let prefix = match () {
                _ if has("raw") => String::new(),
                _ if has("brief") => format!("{priority}/{tag:<8}({pid:>5}): "),
                _ if has("time") => format!("{time} {priority}/{tag:<8}({pid:>5}): "),
                _ => format!("{time} {pid:>5} {tid:>5} {priority} {tag:<8}: "),
            };
            for line in entry.message.split('\n') {
                let _ = writeln!(text, "{prefix}{line}");
            }
        }
        text
    }
}

impl Android {
    pub(super) fn logcat(&self, args: &[&str], io: &Io) -> i32 {
        let mut reader = match Reader::parse(args, self.api) {
            Ok(reader) => reader,
            Err(cause) => return io.fail(1, format!("logcat: {cause}")),
        };
        if reader.clears {
            self.log.clear(&reader.buffers);
            return 0;
        }
        // Looking at the phone makes it do, and log, whatever is due.
        drop(self.device.phone());
        let (mut seen, endings) = (0, self.log.progress().1);
        loop {
            let entries;
            (entries, seen) = self.log.read(&reader.buffers, seen, reader.since);
            let skipped = reader.last.take().map_or(0, |last| entries.len().saturating_sub(last));
            io.print(reader.print(&entries[skipped..]));
            if !reader.follows || !io.wait_for(Duration::MAX, |_| self.log.progress() != (seen, endings)) {
                return 0;
            } else if self.log.progress().1 != endings {
                return io.fail(
                    1,
                    if self.api >= 30 { "logcat: Unexpected EOF!" } else { "read: unexpected EOF!" },
                );
            }
        }
    }

    pub(super) fn write_log(&self, args: &[&str]) -> i32 {
        let priority = option(args, "-p").and_then(|priority| priority.chars().next()).unwrap_or('i');
        let (tag, message) = (option(args, "-t").unwrap_or("log"), operands(args, &["-p", "-t"]).join(" "));
        let pid = self.device.phone().next_pid();
        self.log.write(Entry::new("main", pid, priority.to_ascii_uppercase(), tag, message));
        self.device.wake();
        0
    }
}

pub(super) fn date(args: &[&str], io: &Io) -> i32 {
    const MONTHS: [&str; 12] =
        ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    const DAYS: [&str; 7] = ["Thu", "Fri", "Sat", "Sun", "Mon", "Tue", "Wed"];
    let (now, zone) = (log::now(), if args.contains(&"-u") { 0 } else { ZONE_HOURS });
    let [year, month, day, hour, minute, second] = civil(now, zone);
    let format = args.iter().find_map(|arg| arg.strip_prefix('+')).unwrap_or("%a %b %d %T %Z %Y");
    let mut text = format.replace("%F", "%Y-%m-%d").replace("%T", "%H:%M:%S");
    for (code, number) in [
        ("%Y", year),
        ("%m", month),
        ("%d", day),
        ("%H", hour),
        ("%M", minute),
        ("%S", second),
        ("%s", now / 1000),
    ] {
        text = text.replace(code, &format!("{number:02}"));
    }
    // Older versions of toybox leave %N as it is.
    if io.device.spec.api >= 28 {
        text = text
            .replace("%N", &format!("{:03}000000", now % 1000))
            .replace("%3N", &format!("{:03}", now % 1000));
    }
    text = text
        .replace("%a", DAYS[((now / 3_600_000 + zone) / 24 % 7) as usize])
        .replace("%b", MONTHS[month as usize - 1]);
    io.say(text.replace("%z", &format!("+{zone:02}00")).replace("%Z", if zone == 0 { "UTC" } else { "CST" }))
}
