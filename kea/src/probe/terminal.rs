//! A pseudo-terminal that passes bytes unchanged.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::sync::{Mutex, PoisonError};

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::libc;
use nix::poll::{PollFd, PollFlags, poll};
use nix::pty::{Winsize, grantpt, posix_openpt, ptsname, unlockpt};
use nix::sys::termios::SpecialCharacterIndices::VEOF;
use nix::sys::termios::{LocalFlags, OutputFlags, SetArg, Termios, cfmakeraw, tcgetattr, tcsetattr};

pub(super) const CTRL_D: u8 = 4;
const NEVER_IN_UTF_8: u8 = 0xff;

/// Both ends of a pseudo-terminal.
pub(super) struct Terminal {
    /// Our end, which never blocks.
    pub(super) master: File,
    /// The program's end. Holding it keeps unread output alive after the program has gone.
    pub(super) slave: File,
    /// The modes that we set, to tell when the program has chosen its own.
    raw: LocalFlags,
}

impl Terminal {
    pub(super) fn open() -> io::Result<Self> {
        static PTSNAME: Mutex<()> = Mutex::new(());
        // `openpty` cannot set close-on-exec atomically, so another thread's child could inherit the ends.
        let master = posix_openpt(OFlag::O_RDWR | OFlag::O_NOCTTY | OFlag::O_CLOEXEC)?;
        grantpt(&master)?;
        unlockpt(&master)?;
        let name = {
            let _only_caller = PTSNAME.lock().unwrap_or_else(PoisonError::into_inner);
            // SAFETY: the lock guards the static buffer of `ptsname`, which nix copies before it returns.
            unsafe { ptsname(&master) }?
        };
        let slave = File::options().read(true).write(true).custom_flags(libc::O_NOCTTY).open(name)?;
        fcntl(&master, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;

        // Line mode would drop all but 4095 bytes of a line, and take control characters for editing keys.
        let mut modes = tcgetattr(&slave)?;
        cfmakeraw(&mut modes);
        modes.output_flags.remove(OutputFlags::ONLCR);
        // On Linux a read that began in raw mode can never give an end of file. With these two flags bytes
        // still pass unchanged, but the end-of-file key, when it is read by itself, ends the read.
        #[cfg(target_os = "linux")]
        modes.local_flags.insert(LocalFlags::ICANON | LocalFlags::EXTPROC);
        tcsetattr(&slave, SetArg::TCSANOW, &modes)?;
        // Wide, because programs such as `ps` cut their lines to fit.
        let size = Winsize { ws_row: 24, ws_col: 1024, ws_xpixel: 0, ws_ypixel: 0 };
        // SAFETY: the descriptor is open, and this request reads one `Winsize`.
        nix::errno::Errno::result(unsafe { libc::ioctl(slave.as_raw_fd(), libc::TIOCSWINSZ, &size) })?;
        Ok(Self { master: OwnedFd::from(master).into(), slave, raw: modes.local_flags })
    }

    /// Readies the terminal to pass `bytes` as data, unechoed.
    pub(super) fn prepare_for(&self, bytes: &[u8]) -> io::Result<()> {
        self.change(|modes| {
            // Scripts follow a password prompt with `stty echo`.
            modes.local_flags.remove(LocalFlags::ECHO);
            if bytes.contains(&CTRL_D) {
                modes.control_chars[VEOF as usize] = NEVER_IN_UTF_8;
            }
        })
    }

    /// Makes Ctrl-D mean end of file. A program with modes of its own, such as a line editor, reads the key.
    pub(super) fn prepare_for_end_of_file(&self) -> io::Result<()> {
        self.change(|modes| {
            modes.control_chars[VEOF as usize] = CTRL_D;
            if modes.local_flags == self.raw {
                modes.local_flags.insert(LocalFlags::ICANON);
            }
        })
    }

    fn change(&self, change: impl FnOnce(&mut Termios)) -> io::Result<()> {
        let mut modes = tcgetattr(&self.slave)?;
        let before = (modes.local_flags, modes.control_chars);
        change(&mut modes);
        if (modes.local_flags, modes.control_chars) != before {
            tcsetattr(&self.slave, SetArg::TCSANOW, &modes)?;
        }
        Ok(())
    }

    pub(super) fn has_unread_input(&self) -> bool {
        poll(&mut [PollFd::new(self.slave.as_fd(), PollFlags::POLLIN)], 0u8) != Ok(0)
    }
}

impl AsRawFd for Terminal {
    fn as_raw_fd(&self) -> std::os::fd::RawFd {
        self.master.as_raw_fd()
    }
}
