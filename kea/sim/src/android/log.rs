//! The system log, and the phone's clock.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{SystemTime, UNIX_EPOCH};

use chrono::{DateTime, Datelike, Timelike};

use crate::net::lock;

/// A real phone's clock is not the host's, and neither is its time zone.
const SKEW_MS: u64 = 93_000;
pub(super) const ZONE_HOURS: u64 = 8;
/// The entries that each buffer holds.
const CAPACITY: usize = 2000;

pub(super) const ALL_BUFFERS: &[&str] = &["main", "system", "crash", "events"];

/// The phone's time, in milliseconds since 1970.
pub(super) fn now() -> u64 {
    let host = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    (host.as_millis() as u64).saturating_sub(SKEW_MS)
}

/// Year, month, day, hour, minute and second, in a zone that is this many hours east.
pub(super) fn civil(time: u64, zone: u64) -> [u64; 6] {
    let at = DateTime::from_timestamp((time / 1000 + zone * 3600).cast_signed(), 0).unwrap_or_default();
    [at.year().cast_unsigned(), at.month(), at.day(), at.hour(), at.minute(), at.second()].map(u64::from)
}

/// `YYYY-MM-DD hh:mm:ss.mmm`, in the phone's zone.
pub(super) fn stamp(time: u64) -> String {
    let [year, month, day, hour, minute, second] = civil(time, ZONE_HOURS);
    format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{:03}", time % 1000)
}

#[derive(Clone)]
pub(super) struct Entry {
    pub buffer: &'static str,
    pub time: u64,
    pub pid: u32,
    pub tid: u32,
    pub priority: char,
    pub tag: String,
    pub message: String,
}

impl Entry {
    pub fn new(
        buffer: &'static str,
        pid: u32,
        priority: char,
        tag: &str,
        message: impl Into<String>,
    ) -> Self {
        Self { buffer, time: now(), pid, tid: pid, priority, tag: tag.into(), message: message.into() }
    }
}

#[derive(Default)]
struct State {
    /// In the order of `ALL_BUFFERS`; each entry has its number among all.
    buffers: [VecDeque<(u64, Entry)>; 4],
    written: u64,
    /// How many times the readers have been ended.
    endings: u64,
}

#[derive(Default)]
pub(super) struct Log(Mutex<State>);

impl Log {
    /// Readers wait on the device, so wake it afterwards unless the phone is held.
    pub fn write(&self, entry: Entry) {
        let state = &mut *lock(&self.0);
        let buffer =
            &mut state.buffers[ALL_BUFFERS.iter().position(|name| *name == entry.buffer).unwrap_or(0)];
        if buffer.len() == CAPACITY {
            buffer.pop_front();
        }
        state.written += 1;
        buffer.push_back((state.written, entry));
    }

    /// The entries written, and the times that readers were ended.
    pub fn progress(&self) -> (u64, u64) {
        let state = lock(&self.0);
        (state.written, state.endings)
    }

    /// The entries after the first `seen` and no older than `since`, and the number written so far.
    pub fn read(&self, buffers: &[&str], seen: u64, since: u64) -> (Vec<Entry>, u64) {
        let state = lock(&self.0);
        let chosen = ALL_BUFFERS.iter().zip(&state.buffers).filter(|(name, _)| buffers.contains(name));
        let newest = chosen.flat_map(|(_, buffer)| {
            buffer.iter().rev().take_while(|(number, entry)| *number > seen && entry.time >= since)
        });
        let mut entries: Vec<_> = newest.collect();
        entries.sort_by_key(|(number, _)| *number);
        (entries.into_iter().map(|(_, entry)| entry.clone()).collect(), state.written)
    }

    pub fn clear(&self, buffers: &[&str]) {
        let mut state = lock(&self.0);
        let chosen = ALL_BUFFERS.iter().zip(&mut state.buffers).filter(|(name, _)| buffers.contains(name));
        chosen.for_each(|(_, buffer)| buffer.clear());
    }

    pub fn end_readers(&self) {
        lock(&self.0).endings += 1;
    }
}
