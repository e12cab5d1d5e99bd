//! The file that the `agent` setting names. kea does not ship u2.jar.

use std::fs::File;
use std::path::Path;

use zip::ZipArchive;

pub const ON_DEVICE: &str = "/data/local/tmp/kea-u2.jar";

/// Gives the cause and the cure if the file cannot be u2.jar.
pub fn check(path: &Path) -> Result<(), String> {
    let cause = match File::open(path).map(ZipArchive::new) {
        Ok(Ok(jar)) if jar.index_for_name("classes.dex").is_some() => return Ok(()),
        Ok(_) => "is not a jar for Android".to_owned(),
        Err(error) => format!("cannot be read ({error})"),
    };
    Err(format!(
        "`agent` is {}, which {cause}. Remove the setting to use kea's own agent; or run `pip download --no-deps \
         uiautomator2==3.7.1`, and name the wheel's uiautomator2/assets/u2.jar",
        path.display()
    ))
}
