use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Selector;
use super::start::*;
use crate::screen::Screen;
use crate::screen::sketch::sketch;

fn shopping_list() -> Screen {
    sketch(
        "Frame [0,0][200,400]
           List #app:id/list scrollable [0,0][200,300]
             Row #app:id/row [0,0][200,50]
               widget.Text #app:id/title 'Milk' [0,0][100,50]
               Check #app:id/done @milk checked [150,0][200,50]
             Row #app:id/row [0,50][200,100]
               widget.Text #app:id/title 'Oat_milk_..' [0,50][100,100]
               Check #app:id/done @oat [150,50][200,100]
           Web #qa 'Answer' [0,300][200,400]
         Bar [0,0][200,10]
           Text #system:id/title '12:00' [0,0][20,10]",
    )
}

fn found(selector: Selector) -> Vec<String> {
    shopping_list().all(selector).iter().map(|node| format!("{}{}", node.text(), node.desc())).collect()
}

#[test]
fn the_systems_bars_match_only_by_full_id_or_by_package() {
    let screen = sketch("Frame\n  Text #title\nBar\n  Key #sys:id/home @Back");
    let selectors = [id("home"), desc("Back"), id("sys:id/home"), desc("Back").package("")];
    assert_eq!(selectors.map(|selector| screen.has(selector)), [false, false, true, true]);
    assert!(screen.nodes().all(|node| screen.find(node.selector()) == Some(node)));
}

#[test]
fn ids_and_classes_match_bare_or_full() {
    assert_eq!(found(id("title")), ["Milk", "Oat milk .."]);
    assert_eq!(found(id("system:id/title")), ["12:00"]);
    assert_eq!(found(id("qa")), ["Answer"]);
    assert_eq!(found(id("app:id/qa")), [""; 0]);
    assert_eq!(found(class("widget.Text")).len(), 2);
    assert_eq!(found(class("Text")).len(), 2);
    assert_eq!(found(class("Text").package("")).len(), 3);
}

#[test]
fn equality_minds_case_and_partial_comparisons_do_not() {
    assert_eq!(found(text("milk")), [""; 0]);
    assert_eq!(found(text_contains("MILK")), ["Milk", "Oat milk .."]);
    assert_eq!(found(text_starts_with("oat")), ["Oat milk .."]);
    assert_eq!(found(text_matches("M.l")), [""; 0]);
    assert_eq!(found(text_matches("M.lk|x")), ["Milk"]);
}

#[test]
fn an_emoji_matches_what_the_dump_made_of_it() {
    assert_eq!(found(text("Oat milk 🥛")), ["Oat milk .."]);
    assert_eq!(found(text_contains("milk 🥛")), ["Oat milk .."]);
}

#[test]
fn relations_move_between_widgets() {
    assert_eq!(found(id("row").nth(1).child(id("done"))), ["oat"]);
    assert_eq!(found(id("row").child(any_widget().last())), ["milk", "oat"]);
    assert_eq!(found(id("row").containing(checked(true)).child(id("title"))), ["Milk"]);
    assert_eq!(found(text("Milk").sibling(any_widget())), ["milk"]);
    assert_eq!(found(text("Milk").right(id("done"))), ["milk"]);
    assert_eq!(found(desc("oat").left(id("title"))), ["Oat milk .."]);
    assert_eq!(found(id("qa").up(id("title"))), ["Oat milk .."]);
    assert_eq!(found(desc("milk").down(id("done"))), ["oat"]);
    assert_eq!(found(desc("milk").parent().child(id("title"))), ["Milk"]);
    assert_eq!(found(id("title").nth(9)), [""; 0]);
}

#[test]
fn a_mistake_is_named_with_its_column() {
    let error = |text: &str| text.parse::<Selector>().unwrap_err().to_string();
    assert!(error(r#"resourceId("x")"#).contains("did you mean `id`?"));
    assert!(error(r#"text("x"#).starts_with("the closing quote is missing at column 8"));
    assert!(error(r#"text_matches("(")"#).contains("unclosed group"));
    assert!(error(&"child(".repeat(10_000)).contains("nest at most"));
    assert_eq!(r#" text_matches( r'\d+' ) . last()"#.parse(), Ok(text_matches(r"\d+").last()));
}

fn arbitrary(rng: &mut ChaCha8Rng, depth: u32) -> Selector {
    let letters = ['a', '"', '\'', '\\', '\n', '\0', ')', '.', ' ', '字', '🥛', '\u{200f}', '\u{301}', 'r'];
    (0..rng.random_range(0..4)).fold(any_widget(), |selector, _| {
        let value: String = (0..rng.random_range(0..5)).map(|_| *letters.choose(rng).unwrap()).collect();
        match rng.random_range(0..if depth < 3 { 9 } else { 7 }) {
            0 => selector.id(value),
            1 => selector.text_contains(value),
            2 => selector.desc_starts_with(value),
            3 => selector.class_matches(regex::escape(&value)),
            4 => selector.long_clickable(rng.random()),
            5 => selector.nth(rng.random_range(0..3)),
            6 => selector.parent().last(),
            7 => selector.child(arbitrary(rng, depth + 1)),
            _ => selector.up(arbitrary(rng, depth + 1)),
        }
    })
}

#[test]
fn any_selector_parses_from_its_text_and_damage_never_panics() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let screen = shopping_list();
    for _ in 0..500 {
        let selector = arbitrary(&mut rng, 0);
        let mut letters: Vec<char> = selector.to_string().chars().collect();
        assert_eq!(String::from_iter(&letters).parse().as_ref(), Ok(&selector));
        letters.remove(rng.random_range(0..letters.len()));
        if let Ok(damaged) = String::from_iter(letters).parse::<Selector>() {
            assert_eq!(screen.has(&damaged), screen.count(&damaged) > 0);
        }
    }
}
