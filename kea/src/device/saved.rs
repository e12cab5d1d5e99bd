//! Dumps that were saved to a file.

use encoding_rs::UTF_8;

use super::{android, harmony};
use crate::screen::Screen;

/// Real dumps are under 2 MB.
pub const MAX_DUMP_BYTES: usize = 32 << 20;

/// Reads a saved dump of either platform. The app is taken to be the one in front.
pub fn parse_dump(bytes: &[u8]) -> Result<Screen, String> {
    if bytes.len() > MAX_DUMP_BYTES {
        return Err(format!("it is larger than {} MB, which no screen's dump is", MAX_DUMP_BYTES >> 20));
    }
    let text = UTF_8.decode(bytes).0;
    match text.find(['<', '{']).map(|start| &text[start..]) {
        Some(xml) if xml.starts_with('<') => android::parse_dump(xml),
        Some(json) => harmony::parse_dump(json),
        None => {
            Err("it is not a screen dump; give the XML of `uiautomator dump`, uiautomator2 or Appium, or \
                     the JSON of `uitest dumpLayout`"
                .to_owned())
        }
    }
}
