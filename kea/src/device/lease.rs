//! One run at a time on a device, across processes.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, process, thread};

use sha2::{Digest, Sha256};

use super::{Fault, Server};

const RETRY_EVERY: Duration = Duration::from_millis(50);

/// A lock on a file, which the system releases when its holder dies.
#[derive(Debug)]
pub struct Lease(File);

/// Where the lock and the journal of a device are kept, without an extension.
pub fn stem(cache_dir: &Path, server: &Server, serial: &str) -> PathBuf {
    let readable: String =
        serial.chars().take(40).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
    let hash = format!("{:x}", Sha256::digest(format!("{} {serial}", server.address)));
    cache_dir.join("devices").join(format!("{readable}-{}", &hash[..12]))
}

impl Lease {
    /// Waits its turn for up to `within`, or without limit.
    pub fn take(
        path: &Path,
        serial: &str,
        within: Option<Duration>,
        say: &dyn Fn(String),
        give_up: &dyn Fn() -> bool,
    ) -> Result<Self, Fault> {
        let unusable = |error: io::Error| {
            Fault::Fatal(format!(
                "cannot lock {}: {error}; set KEA_CACHE_DIR to a folder that you can write to",
                path.display()
            ))
        };
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(unusable)?;
        let mut file = File::options().create(true).append(true).open(path).map_err(unusable)?;
        let began = Instant::now();
        let mut announced = None;
        loop {
            match file.try_lock() {
                Ok(()) => break,
                Err(TryLockError::Error(error)) => return Err(unusable(error)),
                Err(TryLockError::WouldBlock) => {}
            }
            // The holder writes its name just after it takes the lock.
            let named = fs::read_to_string(path).ok().filter(|name| !name.is_empty());
            if within.is_some_and(|within| began.elapsed() >= within) || give_up() {
                return Err(Fault::Fatal(format!(
                    "device {serial} is in use by {}; end that run, choose another device, or raise `device_timeout`",
                    named.as_deref().unwrap_or("another run of kea")
                )));
            }
            if let Some(holder) = named.filter(|holder| announced.as_ref() != Some(holder)) {
                say(format!("device {serial} is in use by {holder}; waiting for it"));
                announced = Some(holder);
            }
            thread::sleep(RETRY_EVERY);
        }
        file.set_len(0).and_then(|()| file.write_all(this_run().as_bytes())).map_err(unusable)?;
        Ok(Self(file))
    }
}

impl Drop for Lease {
    /// A child that is between fork and exec shares the file, so closing it would not be enough.
    fn drop(&mut self) {
        let _ = self.0.set_len(0);
        let _ = self.0.unlock();
    }
}

fn this_run() -> String {
    let program = env::current_exe().unwrap_or_default();
    let program = program.file_name().unwrap_or_default().display();
    let user = env::var("USER").map(|user| format!(", run by {user}")).unwrap_or_default();
    let folder = env::current_dir().unwrap_or_default();
    format!("process {} ({program}{user}, in {})", process::id(), folder.display())
}
