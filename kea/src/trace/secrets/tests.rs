//! The table is shared by all tests of the process, so each has secrets of its own.

use rand::seq::IndexedRandom;
use rand::{Rng as _, SeedableRng};

use super::*;
use crate::screen::sketch::sketch;
use crate::screen::start::id;
use crate::screen::{Bounds, Node};

#[test]
fn a_secret_is_masked_in_each_spelling() {
    secret("p@ss w/rd&Zq9");
    secret("a'\"é😀");
    let spellings = [
        "p%40ss%20w%2Frd%26Zq9",
        "p%40ss+w%2frd%26Zq9",
        "p%2540ss%2520w%252Frd%2526Zq9",
        r"p@ss w\/rd\u0026Zq9",
        r"p@ss w\\/rd\\u0026Zq9",
        r"p@ss\ w/rd\&Zq9",
        "p@ss%sw/rd&Zq9",
        "p&#64;ss w&#x2F;rd&amp;Zq9",
        "P@SS W/RD&ZQ9",
        r#"a'\''"é😀"#,
        r#"a'\"\u{e9}\u{1f600}"#,
        r#"a'\"\u00e9\ud83d\ude00"#,
        "a&apos;&quot;&#233;😀",
        "a%27%22%C3%A9%F0%9F%98%80",
    ];
    for spelling in spellings {
        assert_eq!(mask(&format!("sent [{spelling}] at 100%")), "sent [<secret>] at 100%", "{spelling}");
    }
    // ada:p@ss w/rd&Zq9
    assert_eq!(mask("Basic YWRhOnBAc3Mgdy9yZCZacTk="), "Basic YWRhOnBA<secret>cTk=");
}

#[test]
fn a_short_secret_leaves_words_and_names_alone() {
    for text in ["q7", "tern", "7351", "secret", "passcode"] {
        secret(text);
    }
    spare("birds::tern_is_listed");
    let kept = [
        "seq7 and q7 go",
        "Pattern, lanterns, 173510",
        r#"Tap id("tern") or id("passcode") on ab7351cd00112233"#,
        "Check birds::tern_is_listed",
        "Passcode <secret> <secret:tern 1>",
    ];
    assert_eq!(kept.map(mask), kept);
    assert_eq!(
        mask(r#"a tern, "q7", pin7351, x=q7&%20tern"#),
        r#"a <secret>, "<secret>", pin<secret>, x=<secret>&%20<secret>"#
    );
    assert_eq!(mask_name("cargo --tern passcode"), "cargo --tern passcode");
}

#[test]
fn a_long_secret_is_masked_cut_or_wrapped() {
    secret("tok_9fQ2xLm7Vb4Rk8Zs1Hd6Wy3Nc5");
    secret("Birdsong2041");
    assert_eq!(mask("Key: tok_9fQ2xLm7V"), "Key: <secret>");
    assert_eq!(mask("tok_9f… and …Zs1Hd6Wy3Nc5"), "<secret>… and …<secret>");
    assert_eq!(mask("tok_9fQ2xLm7Vb4Rk8Zs1Hd6Wy3\nNc5."), "<secret>.");
    assert_eq!(mask("tok_fQxLmVbRkZs"), "<secret>");
    assert_eq!(mask("Birdsong"), "Birdsong");
    assert_eq!(
        mask_together(&["tok_9fQ2xLm7Vb4Rk8Zs1Hd6Wy3", "", "Nc5", "OK"]),
        ["<secret>", "", "<secret>", "OK"]
    );
    secret("90417");
    assert_eq!(mask_together(&["Code", "9", "0", "4", "1", "7"])[..2], ["Code", "<secret>"]);
}

#[test]
fn a_named_secret_comes_back() {
    name("login 2", "open sesame");
    assert_eq!(mask("open sesame"), "open sesame");
    secret("open sesame");
    secret("shut barley");
    assert_eq!(mask("say open sesame"), "say <secret:login 2>");
    assert_eq!(["say open sesame", "say shut barley"].map(survives_masking), [true, false]);
    assert_eq!(
        ["La<secret>", "<secret>a", "La"].map(|masked| could_be(masked, "Latest")),
        [true, false, false]
    );
}

#[test]
fn no_secret_is_forgotten_among_many() {
    let drawn: Vec<String> = (0..600).map(|number| secret(format!("{number}-Kereru"))).collect();
    assert!(drawn.iter().all(|text| mask(text) == "<secret>"));
}

#[test]
fn any_secret_is_masked_amid_any_text_and_masking_again_changes_nothing() {
    let mut rng = crate::draw::Rng::seed_from_u64(5);
    let parts =
        ["%", "%4", "%41", "\\", "\\u", "\\u{", "&", "&#", "&amp;", "'", "\"", "+", " ", "é", "😀", "w", "7"];
    for _ in 0..300 {
        let [before, middle, after] = [(); 3].map(|()| -> String {
            (0..rng.random_range(0..6)).map(|_| *parts.choose(&mut rng).unwrap()).collect()
        });
        let hidden = secret(format!("Ж{middle}jjjjЯ"));
        let encoded: String = hidden.bytes().map(|byte| format!("%{byte:02X}")).collect();
        let xml = quick_xml::escape::escape(&hidden).into_owned();
        for spelling in [encoded, xml, format!("{hidden:?}"), crate::probe::quote(&hidden), hidden] {
            let masked = mask(&format!("{before} {spelling} {after}"));
            assert!(!masked.contains(['j', 'Ж']) && !masked.contains("%6A"), "{spelling}: {masked}");
            assert_eq!(mask(&masked), masked);
        }
    }
}

#[test]
fn a_picture_is_covered_wherever_a_secret_may_show() {
    secret("Hoiho-5521");
    let areas = |outline: &str| Sight::of(&sketch(outline)).private_areas();
    let page = "Frame [0,0][1000,2000]\n  Text 'Hello' [0,0][9,9]";
    assert_eq!(areas(page), []);
    assert_eq!(areas(&format!("{page}\n  Text 'Is_Hoiho-5521' [0,9][9,20]")), [Bounds::new(0, 9, 9, 20)]);
    let (field, lower) = (Bounds::new(0, 9, 9, 20), |top| Bounds::new(0, top, 1000, 2000));
    let typing = format!("{page}\n  Field editable password focused {field}");
    assert_eq!(areas(&typing), [field, lower(20)]);
    assert_eq!(areas(&format!("{typing}\nKeyboard {}", lower(1200))), [field, lower(1200)]);
    assert_eq!(areas("Frame [0,0][1000,500]\n  Text 'Sure?'"), [lower(500)]);
}

#[test]
fn a_widget_is_named_without_its_secret() {
    secret("Takahe-8830");
    let screen = sketch("Frame\n  Text #row 'Milk'\n  Text #row 'For_Takahe-8830'");
    let row: Node = screen.find(id("row").last()).unwrap();
    assert_eq!(node_without_secrets(&row).selector(), id("row").nth(1));
    assert_eq!(masked_node(&row).text(), "For <secret>");
}
