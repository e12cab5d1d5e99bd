//! APKs that the device will not run.

use std::fs;

use kea::internal::device::Fault;

use crate::{apks, lab};

crate::cases!(
    a_truncated_apk_is_refused,
    an_apk_that_unpacks_past_the_limit_or_its_own_word_is_refused,
    an_apk_with_no_launcher_activity_is_refused,
);

#[track_caller]
fn assert_refused(apk: &[u8], reason: &str) {
    let file = tempfile::Builder::new().suffix(".apk").tempfile().unwrap();
    fs::write(&file, apk).unwrap();
    let refusal = lab::open(&lab::settings(file.path().into())).err();
    assert!(matches!(&refusal, Some(Fault::Fatal(why)) if why.contains(reason)), "{refusal:?}");
}

/// The lab, with this as the size that its list of files gives for its code.
fn with_listed_size(bytes: u32) -> Vec<u8> {
    let mut apk = fs::read(apks::built("lab")).unwrap();
    let last_entry = apk.windows(4).rposition(|signature| signature == b"PK\x01\x02").unwrap();
    apk[last_entry + 24..][..4].copy_from_slice(&bytes.to_le_bytes());
    apk
}

fn a_truncated_apk_is_refused() {
    let apk = fs::read(apks::built("lab")).unwrap();
    assert_refused(&apk[..apk.len() / 2], "again");
}

fn an_apk_that_unpacks_past_the_limit_or_its_own_word_is_refused() {
    assert_refused(&with_listed_size(2 << 30), "it unpacks to 2048 MB, and the limit is 1024 MB");
    assert_refused(&with_listed_size(100), "unpacks past its listed size");
}

fn an_apk_with_no_launcher_activity_is_refused() {
    assert_refused(&fs::read(apks::built("iconless")).unwrap(), "no launcher activity");
}
