use super::*;

#[test]
fn a_dialog_hides_its_activity_and_a_tap_outside_closes_it() {
    let bench = Bench::running("");
    bench.tap(by_id("ask"));
    let xml = bench.dump();
    assert!(xml.contains("android:id/button1") && xml.contains("status_bar") && !xml.contains("id/rows"));
    bench.call("click", json!([20, 200]));
    assert_eq!(bench.text("last"), "Dismiss");
}

#[test]
fn the_keyboard_takes_room_taps_and_the_first_back() {
    let bench = Bench::running("");
    let rows = || bench.call("count", json!([by_id("row")])).as_u64();
    let before = rows();
    bench.tap(by_id("name"));
    assert!(rows() < before);
    bench.tap(json!({"mask": 0x40, "description": "q"}));
    assert_eq!(bench.text("name"), "q");
    assert_eq!(bench.sim.input_log().last().unwrap().package, "com.android.inputmethod.latin");
    bench.call("pressKey", json!(["back"]));
    assert_eq!(rows(), before);
    bench.call("pressKey", json!(["back"]));
    assert_eq!(bench.sim.foreground(), None);
}

#[test]
fn a_list_shows_only_what_fits_and_gestures_reach_its_rows() {
    let bench = Bench::running("");
    assert!(!bench.dump().contains("Row 40"));
    assert_eq!(bench.call("scrollTo", json!([by_id("rows"), by_text("Row 59"), true])), true);
    assert!(!bench.dump().contains("Row 0"));
    let (x, y) = bench.centre(by_text("Row 55"));
    bench.call("click", json!([x, y, 500]));
    assert_eq!(bench.text("last"), "LongClick { id: row, key: 55 }");
    bench.call("swipe", json!([900, y, 100, y, 20]));
    assert_eq!(bench.text("last"), "Swipe { id: row, key: 55, direction: Left }");
}

#[test]
fn rotation_recreates_the_activity_but_not_on_the_home_screen() {
    let bench = Bench::running("+size=720x1280");
    bench.call("setOrientation", json!(["l"]));
    assert_has(bench.dump(), r#"bounds="[0,0][1280,720]""#);
    assert_eq!(bench.text("last"), "Recreate { landscape: true }");
    assert_eq!(bench.sim.settings()["system/accelerometer_rotation"], "0");
    bench.out("input keyevent HOME");
    assert_eq!(bench.sim.rotation(), 0);
    bench.out(&format!("settings put system accelerometer_rotation 1; am start {PACKAGE}"));
    assert_eq!(bench.text("last"), "Recreate { landscape: false }");
}

#[test]
fn the_app_hears_how_it_comes_back() {
    let bench = Bench::running("");
    bench.tap(by_id("web"));
    assert_eq!(bench.sim.foreground().unwrap(), "com.android.chrome");
    bench.out("input keyevent BACK");
    assert_eq!(bench.text("last"), "Foreground");
    bench.out(&format!("input keyevent HOME; am kill {PACKAGE}"));
    bench.tap(by_text("Lab"));
    assert_eq!(bench.text("last"), "Restore");
    bench.tap(by_id("notify"));
    assert_eq!(bench.call("getLastToast", json!({})), "Posted");
    bench.out("input keyevent HOME; cmd statusbar expand-notifications");
    bench.tap(by_text("It is ready"));
    assert_eq!(bench.text("last"), "Notification { key: 5 }");
}

#[test]
fn a_permission_is_asked_for_until_it_is_granted() {
    let bench = Bench::running("+api=28");
    for (button, granted) in [("deny", false), ("allow", true)] {
        bench.tap(by_id("camera"));
        bench.tap(by_id(&format!("com.android.packageinstaller:id/permission_{button}_button")));
        assert_has(bench.text("last"), &format!("granted: {granted}"));
    }
    bench.tap(by_id("camera"));
    assert_has(bench.text("last"), "granted: true");
}

#[test]
fn a_screenshot_is_a_png_of_the_whole_screen() {
    let bench = Bench::running("+size=360x641");
    bench.out("screencap /sdcard/s.png");
    let png = bench.sim.read_file("/sdcard/s.png").unwrap();
    let data = png.windows(4).position(|kind| kind == b"IDAT").unwrap() + 4;
    let mut rows = Vec::new();
    flate2::read::ZlibDecoder::new(&png[data..]).read_to_end(&mut rows).unwrap();
    assert_eq!(rows.len(), 361 * 641);
    assert!(rows.iter().collect::<std::collections::BTreeSet<_>>().len() > 10);
}
