//! The HarmonyOS face of the phone.

use std::io;
use std::sync::Arc;

use crate::device::Device;
use crate::net::Listener;

/// Serves hdc's protocol for these phones. Port 0 is any free port.
pub(crate) fn serve(_devices: &[Arc<Device>], _port: u16) -> io::Result<Listener> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Acts as the `hdc` program with these arguments, and gives its exit code. `port` is the server's,
/// for when the arguments name none.
pub(crate) fn stand_in(_port: u16, _args: &[String]) -> io::Result<i32> {
    Err(io::ErrorKind::Unsupported.into())
}
