//! What the Android driver costs: parsing, and the time to the first input on the `phone` profile.

use std::hint::black_box;
use std::time::{Duration, Instant};

use kea::internal::device::{Input, choose, parse_dump};
use kea::internal::screen::Point;
use kea::internal::settings::{DeviceChoice, Settings};

/// A dump as u2.jar writes it, of rows that each hold a label.
fn dump_of(nodes: usize) -> String {
    let node = |index: usize, class: &str, text: &str| {
        format!(
            r#"<node index="{index}" text="{text}" resource-id="org.example.notes:id/row" class="android.widget.{class}" package="org.example.notes" content-desc="" checkable="false" checked="false" clickable="true" enabled="true" focusable="true" focused="false" scrollable="false" long-clickable="false" password="false" selected="false" visible-to-user="true" bounds="[0,{index}][1080,2400]" drawing-order="1" hint="" display-id="0""#
        )
    };
    let row = |index| {
        let label = node(0, "TextView", &format!("Note &amp; number {index}"));
        format!("\r\n    {}>\r\n      {label} />\r\n    </node>", node(index, "LinearLayout", ""))
    };
    let rows: String = (0..nodes / 2).map(row).collect();
    format!(r#"<hierarchy rotation="0">{}>{rows}</node></hierarchy>"#, node(0, "FrameLayout", ""))
}

/// The fastest run is the one least disturbed by other work on the machine.
fn fastest(runs: usize, measure: impl FnMut() -> Duration) -> Duration {
    std::iter::repeat_with(measure).take(runs).min().unwrap()
}

fn main() {
    for nodes in [500, 5000] {
        let xml = dump_of(nodes);
        let took = fastest(100, || {
            let began = Instant::now();
            black_box(parse_dump(black_box(xml.as_bytes())).unwrap());
            began.elapsed()
        });
        println!("parsing {nodes} nodes ({} KB): {took:.2?}", xml.len() / 1000);
    }
    let settings =
        Settings { device: DeviceChoice::Named(vec!["sim:notes+phone".into()]), ..Settings::default() };
    let took = fastest(5, || {
        let choice = choose(&settings).unwrap().remove(0);
        let began = Instant::now();
        let mut driver = choice.open(&settings, &|_| {}, &|| false).unwrap();
        driver.launch().unwrap();
        assert!(driver.dump().unwrap().shows_app());
        driver.send(&Input::Tap(Point { x: 500, y: 1000 })).unwrap();
        began.elapsed()
    });
    println!("open, launch, dump and tap, with modelled delays: {took:.2?}");
}
