//! `cat`, `ls`, `rm` and their kin.

use super::io::NO_SPACE;
use super::{Io, split_flags};

const MISSING: &str = "No such file or directory";

pub(super) fn run(name: &str, args: &[&str], io: &Io) -> Option<i32> {
    let (flags, paths) = split_flags(args);
    let each = |paths: &[&str], act: &dyn Fn(&str) -> Result<(), &'static str>| {
        let results = paths
            .iter()
            .map(|path| act(path).map_err(|cause| io.fail(1, format!("{name}: {path}: {cause}"))));
        i32::from(results.filter(Result::is_err).count() > 0)
    };
    Some(match (name, paths) {
        ("cat", []) => {
            for bytes in std::iter::repeat_with(|| io.read_some()).take_while(|bytes| !bytes.is_empty()) {
                if (io.stdout)(&bytes) {
                    continue;
                }
                let is_full = !io.device.phone().files.has_room_for(bytes.len());
                return Some(if is_full { io.fail(1, format!("cat: xwrite: {NO_SPACE}")) } else { 141 });
            }
            0
        }
        ("cat", _) => each(paths, &|path| read(path, io).map(|bytes| io.print(bytes))),
        ("ls", []) => each(&["."], &|path| list(path, &flags, io)),
        ("ls", _) => each(paths, &|path| list(path, &flags, io)),
        ("rm" | "rmdir", _) => each(paths, &|path| remove(path, if name == "rm" { &flags } else { "d" }, io)),
        ("mkdir", _) => each(paths, &|path| {
            let (path, files) = (io.path(path), &mut io.device.phone().files);
            if files.exists(&path) {
                return if flags.contains('p') { Ok(()) } else { Err("File exists") };
            } else if !flags.contains('p') && !files.is_folder(&format!("{path}/..")) {
                return Err(MISSING);
            }
            io.check_writable(&path).map(|()| files.make_folder(&path))
        }),
        ("touch", _) => each(paths, &|path| if exists(path, io) { Ok(()) } else { io.write_file(path, &[]) }),
        ("chmod", [_, paths @ ..]) => each(paths, &|path| exists(path, io).then_some(()).ok_or(MISSING)),
        ("mv", [from, to]) if io.device.phone().files.is_folder(&io.path(from)) => each(&[from], &|from| {
            let (from, to) = (io.path(from), io.path(to));
            io.check_writable(&from).and(io.check_writable(&to))?;
            io.device.phone().files.rename_folder(&from, &to);
            Ok(())
        }),
        ("cp" | "mv", [from, to]) => each(&[from], &|from| {
            let into_folder = io.device.phone().files.is_folder(&io.path(to));
            let file_name = if into_folder { from.rsplit('/').next().unwrap_or_default() } else { "" };
            io.write_file(&format!("{to}/{file_name}"), &read(from, io)?)?;
            if name == "mv" { remove(from, "", io) } else { Ok(()) }
        }),
        ("stat", ["%s", paths @ ..]) => {
            each(paths, &|path| read(path, io).map(|bytes| io.print(format!("{}\n", bytes.len()))))
        }
        ("tar", _) => super::tar::run(args, io),
        ("test", _) => i32::from(!test(args, io)),
        ("[", _) => i32::from(!test(args.strip_suffix(&["]"]).unwrap_or(args), io)),
        _ => return None,
    })
}

fn exists(path: &str, io: &Io) -> bool {
    io.device.phone().files.exists(&io.path(path))
}

fn read(path: &str, io: &Io) -> Result<std::sync::Arc<[u8]>, &'static str> {
    let (path, files) = (io.path(path), &io.device.phone().files);
    io.check_readable(&path)?;
    let empty = (path == "/dev/null").then(Default::default);
    files.read(&path).or(empty).ok_or(if files.is_folder(&path) { "Is a directory" } else { MISSING })
}

fn list(path: &str, flags: &str, io: &Io) -> Result<(), &'static str> {
    let (folder, phone) = (io.path(path), io.device.phone());
    io.check_readable(&folder)?;
    let entries = match (phone.files.is_folder(&folder) && !flags.contains('d'), phone.files.exists(&folder))
    {
        (true, _) => {
            phone.files.list(&folder).into_iter().map(|name| (format!("{folder}/{name}"), name)).collect()
        }
        (false, true) => vec![(folder, path.to_owned())],
        (false, false) => return Err(MISSING),
    };
    let lines = entries.iter().map(|(path, name)| match (flags.contains('l'), phone.files.read(path)) {
        (false, _) => format!("{name}\n"),
        (true, Some(file)) => format!("-rw-rw---- 1 shell shell {} 2025-01-01 09:41 {name}\n", file.len()),
        (true, None) => format!("drwxrwx--x 2 shell shell 4096 2025-01-01 09:41 {name}\n"),
    });
    let text: String = lines.collect();
    drop(phone);
    io.print(text);
    Ok(())
}

fn remove(path: &str, flags: &str, io: &Io) -> Result<(), &'static str> {
    let (path, files) = (io.path(path), &mut io.device.phone().files);
    if !files.exists(&path) {
        return if flags.contains('f') { Ok(()) } else { Err(MISSING) };
    } else if flags == "d" && !files.list(&path).is_empty() {
        return Err("Directory not empty");
    } else if files.is_folder(&path) && !flags.contains(['r', 'R', 'd']) {
        return Err("Is a directory");
    }
    io.check_writable(&path).map(|()| files.remove(&path))
}

fn test(args: &[&str], io: &Io) -> bool {
    match *args {
        ["!", ref rest @ ..] => !test(rest, io),
        [text] | ["-n", text] => !text.is_empty(),
        ["-z", text] => text.is_empty(),
        ["-e" | "-r" | "-w" | "-x", path] => exists(path, io),
        ["-f", path] => read(path, io).is_ok(),
        ["-s", path] => read(path, io).is_ok_and(|bytes| !bytes.is_empty()),
        ["-d", path] => io.device.phone().files.is_folder(&io.path(path)),
        [left, "=" | "==", right] => left == right,
        [left, "!=", right] => left != right,
        [left, operator, right] => {
            let order = left.parse::<i64>().unwrap_or(0).cmp(&right.parse().unwrap_or(0));
            let holds = [["-lt", "-le", "-ne"], ["-eq", "-le", "-ge"], ["-gt", "-ge", "-ne"]];
            holds[(order as i8 + 1) as usize].contains(&operator)
        }
        _ => false,
    }
}

/// The paths that match a pattern in its last part, or the pattern itself if none does.
pub(super) fn glob(pattern: String, io: &Io) -> Vec<String> {
    let (folder, name) = pattern.split_at(pattern.rfind('/').map_or(0, |at| at + 1));
    let names = io.device.phone().files.list(&io.path(folder));
    let expression = format!("^{}$", regex::escape(name).replace(r"\*", ".*").replace(r"\?", "."));
    let expression = expression.replace(r"\[!", "[^").replace(r"\[", "[").replace(r"\]", "]");
    let is_hidden = |other: &str| other.starts_with('.') && !name.starts_with('.');
    let Ok(expression) = regex::Regex::new(&expression) else { return vec![pattern] };
    let found: Vec<_> = names
        .iter()
        .filter(|name| expression.is_match(name) && !is_hidden(name))
        .map(|name| format!("{folder}{name}"))
        .collect();
    if found.is_empty() { vec![pattern] } else { found }
}
