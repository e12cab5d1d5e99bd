//! What a process and all its descendants hold.

use std::fs;

use nix::unistd::{SysconfVar, sysconf};

#[derive(Debug, PartialEq, Eq)]
pub struct Usage {
    pub resident_bytes: u64,
    pub processes: usize,
}

/// An orphan in a sandbox passes to the sandbox's first process, so nothing in it escapes this count.
pub fn usage_under(root: u32) -> Usage {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok());
    let mut others: Vec<Stat> = ids.filter_map(Stat::of).collect();
    let mut family: Vec<Stat> = others.extract_if(.., |process| process.id == root).collect();
    let mut next = 0;
    while let Some(parent) = family.get(next).map(|process| process.id) {
        family.extend(others.extract_if(.., |process| process.parent == parent));
        next += 1;
    }
    let page_bytes = sysconf(SysconfVar::PAGE_SIZE).ok().flatten().unwrap_or(4096) as u64;
    let pages: u64 = family.iter().map(|process| process.resident_pages).sum();
    Usage { resident_bytes: pages * page_bytes, processes: family.len() }
}

struct Stat {
    id: u32,
    parent: u32,
    resident_pages: u64,
}

impl Stat {
    fn of(id: u32) -> Option<Self> {
        Self::parse(id, &String::from_utf8_lossy(&fs::read(format!("/proc/{id}/stat")).ok()?))
    }

    fn parse(id: u32, line: &str) -> Option<Self> {
        // The name, in brackets, may hold anything.
        let mut fields = line.rsplit_once(") ")?.1.split(' ');
        Some(Self { id, parent: fields.nth(1)?.parse().ok()?, resident_pages: fields.nth(19)?.parse().ok()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_cannot_hide_behind_its_name() {
        let line =
            "7 (a) S 1 (b) S 5 7 7 0 -1 4194304 90 0 0 0 0 0 0 0 20 0 1 0 100 5000 321 18446744073709551615";
        let stat = Stat::parse(7, line).unwrap();
        assert_eq!((stat.parent, stat.resident_pages), (5, 321));
    }
}
