//! The HarmonyOS driver.

use super::{Driver, Fault, Listed, Opening, Server};
use crate::screen::Screen;

pub(super) fn list(_: &Server) -> Result<Vec<Listed>, Fault> {
    Err(Fault::Fatal("not built yet".into()))
}

pub(super) fn open(_: Opening) -> Result<Box<dyn Driver>, Fault> {
    Err(Fault::Fatal("not built yet".into()))
}

pub(super) fn parse_dump(_: &str) -> Result<Screen, String> {
    Err("not built yet".into())
}
