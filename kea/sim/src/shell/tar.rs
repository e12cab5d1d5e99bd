//! `tar` on standard streams or a file. Its archives are in a format of its own: a line of size and name, then the bytes.

use super::Io;

const END: &str = "end\n";
const FOLDER: &str = "folder";

/// A name, and a file's bytes.
type Entry<'a> = (&'a str, Option<&'a [u8]>);

pub(super) fn run(args: &[&str], io: &Io) -> i32 {
    let Some(at) = args.iter().position(|arg| arg.starts_with('-') && arg.ends_with('f')) else {
        return io.fail(1, "tar: the simulator needs -f");
    };
    let (flags, file) = (args[..=at].concat(), args.get(at + 1).copied().unwrap_or("-"));
    let done = if flags.contains('c') {
        create(file, args.get(at + 2..).unwrap_or_default(), io)
    } else {
        unpack(file, flags.contains('x'), io)
    };
    done.map_or_else(|cause| io.fail(1, format!("tar: {cause}")), |()| 0)
}

fn create(file: &str, names: &[&str], io: &Io) -> Result<(), String> {
    if names.is_empty() {
        return Err("empty archive".to_owned());
    }
    let mut archive = Vec::new();
    names.iter().try_for_each(|name| add(&mut archive, name, io))?;
    archive.extend(END.as_bytes());
    Ok(io.write_file(if file == "-" { "/dev/stdout" } else { file }, &archive)?)
}

fn add(archive: &mut Vec<u8>, name: &str, io: &Io) -> Result<(), String> {
    let path = io.path(name);
    io.check_readable(&path).map_err(|cause| format!("{name}: {cause}"))?;
    let phone = io.device.phone();
    let (bytes, is_folder, inner) =
        (phone.files.read(&path), phone.files.is_folder(&path), phone.files.list(&path));
    drop(phone);
    match bytes {
        Some(bytes) => archive.extend([format!("{} {name}\n", bytes.len()).as_bytes(), &bytes].concat()),
        None if is_folder => archive.extend(format!("{FOLDER} {name}\n").as_bytes()),
        None => return Err(format!("{name}: No such file or directory")),
    }
    inner.iter().try_for_each(|inner| add(archive, &format!("{name}/{inner}"), io))
}

fn unpack(file: &str, extracts: bool, io: &Io) -> Result<(), String> {
    let stored = io.device.phone().files.read(&io.path(file));
    let archive = if file == "-" { io.read_up_to(usize::MAX).into() } else { stored.unwrap_or_default() };
    let mut rest = &archive[..];
    while rest != END.as_bytes() {
        let (name, bytes) = next_entry(&mut rest).ok_or("short header")?;
        let path = io.path(name);
        let done = match bytes {
            _ if !extracts => {
                io.say(name);
                Ok(())
            }
            // As in toybox of Android 10, which refuses even `.` itself.
            _ if !path.starts_with(&format!("{}/", io.path(".").trim_end_matches('/'))) => {
                Err("not under the folder")
            }
            Some(bytes) => io.write_file(name, bytes),
            None => io.check_writable(&path).map(|()| io.device.phone().files.make_folder(&path)),
        };
        done.map_err(|cause| format!("{name}: {cause}"))?;
    }
    Ok(())
}

fn next_entry<'a>(rest: &mut &'a [u8]) -> Option<Entry<'a>> {
    let (header, after) = rest.split_at(rest.iter().position(|byte| *byte == b'\n')? + 1);
    let (size, name) = std::str::from_utf8(header).ok()?.strip_suffix('\n')?.split_once(' ')?;
    let (bytes, after) = after.split_at_checked(if size == FOLDER { 0 } else { size.parse().ok()? })?;
    *rest = after;
    Some((name, (size != FOLDER).then_some(bytes)))
}
