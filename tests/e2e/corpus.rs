//! Real dumps, and selectors on them beside an independent evaluation.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use kea::internal::device::parse_dump;
use kea::{Node, Screen, Selector};

/// A selector, and the positions of its matches.
type Case = (String, Vec<usize>);

fn folder() -> PathBuf {
    PathBuf::from(env::var_os("KEA_CORPUS").expect("KEA_CORPUS names the corpus")).join("hierarchies")
}

fn screen(file: &str) -> Screen {
    parse_dump(&fs::read(folder().join(file)).unwrap()).unwrap_or_else(|cause| panic!("{file}: {cause}"))
}

#[test]
#[ignore = "needs the corpus"]
fn every_dump_has_the_expected_shape() {
    let tables = ["expected.tsv", "expected-recovered.tsv"]
        .map(|name| fs::read_to_string(folder().join(name)).unwrap());
    let rows =
        tables.iter().flat_map(|table| table.lines().skip(1)).filter(|row| !row.contains("not well-formed"));
    let mut checked = 0;
    for row in rows {
        let file = row.split('\t').next().unwrap();
        let screen = screen(file);
        let depth =
            screen.nodes().map(|node| std::iter::successors(Some(node), Node::parent).count()).max().unwrap();
        let clickable = screen.nodes().filter(Node::is_clickable).count();
        assert_eq!(format!("{file}\t{}\t{clickable}\t{depth}", screen.nodes().count()), row);
        let is_system = screen.nodes().next().unwrap().package() == "android";
        assert_eq!(screen.shows_app(), !is_system, "{file}");
        checked += 1;
    }
    let dumps = fs::read_dir(folder())
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().extension().unwrap() == "xml");
    assert_eq!(checked, dumps.count());
}

#[test]
#[ignore = "needs the corpus"]
fn a_dump_saved_on_windows_reads_the_same() {
    let text = fs::read_to_string(folder().join("avc-uiautomator_dump_api17_chinese.xml")).unwrap();
    let utf16: Vec<u8> = format!("\u{feff}{text}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let outline = |bytes: &[u8]| format!("{:?}", parse_dump(bytes).unwrap());
    assert_eq!(outline(&utf16), outline(text.as_bytes()));
    assert_eq!(
        outline(format!("\u{feff}{text}UI hierchary dumped to: /dev/tty").as_bytes()),
        outline(text.as_bytes())
    );
}

#[test]
#[ignore = "needs the corpus and Python with lxml"]
fn selectors_agree_with_xpath() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/corpus_xpath.py");
    let ran = Command::new("python3").arg(script).arg(folder()).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    let dumps: Vec<(String, Vec<Case>)> = serde_json::from_slice(&ran.stdout).unwrap();
    let (mut compared, mut with_matches) = (0, 0);
    for (file, cases) in dumps {
        let screen = screen(&file);
        let nodes: Vec<Node> = screen.nodes().collect();
        for (source, expected) in cases {
            let selector: Selector = source.parse().unwrap_or_else(|error| panic!("{source}: {error}"));
            let position = |found: &Node| nodes.iter().position(|node| node == found).unwrap();
            assert_eq!(
                screen.all(&selector).iter().map(position).collect::<Vec<_>>(),
                expected,
                "{file}: {source}"
            );
            compared += 1;
            with_matches += usize::from(!expected.is_empty());
        }
    }
    println!("{compared} selectors agree, {with_matches} of them with matches");
    assert!(with_matches > 3000 && compared > with_matches);
}
