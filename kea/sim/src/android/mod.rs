//! The Android face of the phone.

use std::io;
use std::sync::Arc;

use crate::device::Device;
use crate::net::Listener;

/// Serves the adb server's protocol for these phones, and adbd's for each. Port 0 is any free port.
pub(crate) fn serve(
    _devices: &[Arc<Device>],
    _port: u16,
    _adbd_port: u16,
) -> io::Result<(Listener, Vec<Listener>)> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn stand_in(_port: u16, _args: &[String]) -> io::Result<i32> {
    Err(io::ErrorKind::Unsupported.into())
}
