use serde_json::{Value, json};

use super::super::samples::{corpus_text, mutations};
use super::parse_layout;
use crate::screen::WindowKind::{self, App, Bar, Foreign, Keyboard, Permission};
use crate::screen::start::{class, id, text};
use crate::screen::{Bounds, Flag, Point, Screen};

const WHOLE: &str = "[0,100][1000,2000]";

fn node(kind: &str, id: &str, bounds: &str, children: &[Value]) -> Value {
    json!({"attributes": {"type": kind, "id": id, "bounds": bounds, "clickable": "true"}, "children": children})
}

fn window(bundle: &str, bounds: &str, children: &[Value]) -> Value {
    json!({"attributes": {"type": "root", "bundleName": bundle, "bounds": bounds}, "children": children})
}

fn page() -> Value {
    node("Column", "", WHOLE, &[node("Button", "save", "[0,100][1000,300]", &[])])
}

fn dump(windows: &[Value]) -> String {
    node("", "", "[0,0][1000,2000]", windows).to_string()
}

fn screen(windows: &[Value]) -> Screen {
    parse_layout(&dump(windows), Some("my.app")).unwrap()
}

fn kinds(screen: &Screen) -> Vec<WindowKind> {
    screen.windows().iter().map(|window| window.kind).collect()
}

#[test]
fn a_modal_dialog_hides_the_page_and_the_dialogs_beneath_it() {
    let dialog = |name| node("Dialog", "", WHOLE, &[node("Button", name, "[300,900][700,1000]", &[])]);
    let screen = screen(&[window("my.app", WHOLE, &[page(), dialog("lower"), dialog("upper")])]);
    assert_eq!(kinds(&screen), [App]);
    assert!(screen.has(id("upper")) && !screen.has(id("lower")) && !screen.has(id("save")));
}

#[test]
fn a_popup_covers_only_what_it_holds_and_a_toast_nothing() {
    let popup = node("Popup", "", WHOLE, &[node("Text", "tip", "[0,100][1000,200]", &[])]);
    let toast = window("my.app", WHOLE, &[node("Toast", "toast", "[0,200][1000,300]", &[])]);
    let screen = screen(&[toast, window("my.app", WHOLE, &[page(), popup])]);
    assert_eq!(kinds(&screen), [App, App, Bar]);
    assert_eq!(screen.count(id("tip")), 1);
    assert_eq!(screen.find(id("save")).unwrap().exposed(), Some(Bounds::new(0, 200, 1000, 300)));
}

#[test]
fn a_floating_window_of_the_app_lies_over_the_active_one() {
    let floating = window("my.app", "[0,100][500,300]", &[node("Button", "ball", "[0,100][500,300]", &[])]);
    let screen = screen(&[window("my.app", WHOLE, &[page()]), floating]);
    assert_eq!(screen.find(id("ball")).unwrap().tap_point(), Some(Point { x: 250, y: 200 }));
    assert_eq!(screen.find(id("save")).unwrap().tap_point(), Some(Point { x: 750, y: 200 }));
}

#[test]
fn what_another_process_draws_in_the_apps_window_is_not_the_app() {
    for (content, kind) in [(vec![], Permission), (vec![node("Grid", "photos", WHOLE, &[])], Foreign)] {
        let modal = node("ModalPage", "", WHOLE, &[node("UIExtensionComponent", "", WHOLE, &content)]);
        assert_eq!(kinds(&screen(&[window("my.app", WHOLE, &[page(), modal])])), [kind]);
    }
}

#[test]
fn a_list_of_windows_and_a_file_saved_on_windows_read_the_same() {
    let windows = [window("my.app", WHOLE, &[page()])];
    let expected = format!("{:?}", screen(&windows));
    let listed = serde_json::to_string_pretty(&windows).unwrap().replace('\n', "\r\n");
    let utf_16: Vec<u8> = format!("\u{feff}{listed}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [listed.as_bytes(), &utf_16] {
        assert_eq!(format!("{:?}", crate::device::parse_dump(bytes).unwrap()), expected);
    }
}

#[test]
fn deep_pages_parse_and_absurd_ones_are_refused() {
    let open = r#"{"attributes":{"type":"Row","bounds":"[0,0][9,9]"},"children":["#;
    let nested = |depth| parse_layout(&(open.repeat(depth) + &"]}".repeat(depth)), None);
    assert_eq!(nested(300).unwrap().count(class("Row")), 300);
    assert!(nested(100_000).unwrap_err().contains("levels deep"));
}

#[test]
fn an_empty_or_cut_off_dump_is_never_a_screen() {
    let whole = dump(&[window("my.app", WHOLE, &[page()])]);
    for length in 0..whole.len() {
        assert!(parse_layout(&whole[..length], None).is_err(), "{length} bytes");
    }
    for empty in [&dump(&[]), "[]", "{}", "null"] {
        assert!(parse_layout(empty, None).is_err(), "{empty}");
    }
}

#[test]
fn damaged_layouts_never_panic() {
    let dialog = node("Dialog", "中", "[-5,100][2147483647,900]", &[page()]);
    let sample = dump(&[window("my.app", WHOLE, &[page(), dialog]), window("x.inputmethod", WHOLE, &[])]);
    let screens = mutations(sample.as_bytes(), 3000)
        .filter_map(|bytes| parse_layout(&String::from_utf8_lossy(&bytes), None).ok());
    let touchable = screens.filter(|screen| screen.nodes().filter_map(|node| node.tap_point()).count() > 0);
    assert!(touchable.count() > 100);
}

fn real(name: &str) -> Screen {
    parse_layout(&corpus_text(&format!("layout_{name}.json")), None).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn real_pages_have_their_fields_and_switches() {
    let login = real("login");
    assert_eq!((kinds(&login), login.activity()), (vec![App, Bar], Some("EntryAbility")));
    assert_eq!(login.bounds(), Bounds::new(0, 0, 1344, 2772));
    let fields: Vec<_> = login.nodes().filter(|node| node.widget().flags.has(Flag::Editable)).collect();
    let fields: Vec<_> = fields.iter().map(|field| (field.hint(), field.text(), field.package())).collect();
    assert_eq!(fields, [("账号", "", "com.huawei.logindemo"), ("密码", "", "com.huawei.logindemo")]);

    let demo = real("uitest_demo");
    assert_eq!(kinds(&demo), [App, Bar]);
    let checked = |name| demo.find(id(name)).unwrap().is_checked();
    assert!(checked("Toggle_switch_true") && !checked("Toggle_switch_false"));
}

#[test]
#[ignore = "needs the corpus"]
fn real_keyboards_are_keyboards_and_one_field_has_the_focus() {
    for (name, windows, hint) in [
        ("keyboard", &[App, Keyboard, Keyboard, Bar][..], "账号"),
        ("secure_keyboard", &[App, Keyboard, Bar], "密码"),
    ] {
        let screen = real(name);
        assert_eq!(kinds(&screen), windows);
        let focused = screen.content().filter(|widget| widget.flags.has(Flag::Focused));
        assert_eq!(focused.map(|widget| &widget.hint).collect::<Vec<_>>(), [hint]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_permission_prompt_hides_the_page() {
    let screen = real("permission_dialog");
    assert_eq!(kinds(&screen), [Permission, Bar]);
    assert!(!screen.has(class("Navigation")));
    assert_eq!(screen.find(text("允许")).unwrap().tap_point(), Some(Point { x: 966, y: 2548 }));
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_password_field_is_known_while_it_is_empty_by_its_eye_alone() {
    let json = super::super::samples::corpus_text("layout_login.json").replace("密码", "……");
    let screen = super::parse_layout(&json, None).unwrap();
    let fields: Vec<_> =
        screen.nodes().filter(|node| node.is_editable()).map(|node| node.is_password()).collect();
    assert_eq!(fields, [false, true]);
}
