use serde_json::json;

use crate::support::{User, phones};

const DUMP: &str = r#"<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy rotation="0">
  <node class="android.widget.FrameLayout" package="com.a" enabled="true" bounds="[0,0][1080,2400]">
    <node class="android.widget.ListView" package="com.a" enabled="true" bounds="[0,0][1080,400]">
      <node class="android.widget.TextView" package="com.a" resource-id="com.a:id/title" text="Milk" bounds="[0,0][1080,200]"/>
      <node class="android.widget.TextView" package="com.a" resource-id="com.a:id/title" text="&#155;2JTea" bounds="[0,200][1080,400]"/>
    </node>
    <node class="android.widget.Button" package="com.a" resource-id="com.a:id/save" clickable="true" enabled="true" bounds="[0,500][200,600]"/>
  </node>
</hierarchy>"#;

fn with_dump() -> User {
    let user = User::new();
    user.write("dump.xml", DUMP);
    user
}

#[test]
fn each_printed_selector_selects_its_own_widget() {
    let user = with_dump();
    let nodes = user.run("inspect dump.xml --json").json()["nodes"].as_array().unwrap().clone();
    assert_eq!(
        nodes.iter().map(|node| node["parent"].clone()).collect::<serde_json::Value>(),
        json!([null, 0, 1, 1, 0])
    );
    for node in nodes {
        let selector = shlex::try_quote(node["selector"].as_str().unwrap()).unwrap();
        assert_eq!(
            user.run(&format!("inspect dump.xml --json --select {selector}")).json()["nodes"],
            json!([node])
        );
    }
}

#[test]
fn the_outline_is_safe_for_a_terminal() {
    with_dump()
        .run("inspect dump.xml")
        .exits(0)
        .says("\n id(\"save\")  // Button clickable [0,500][200,600]")
        .omits("\u{9b}");
}

#[test]
fn a_selector_is_told_how_it_fared() {
    let user = with_dump();
    user.run(r#"inspect dump.xml --select 'id("title")'"#).exits(0).says("2 widgets match").omits("save");
    user.run(r#"inspect dump.xml --select 'id("sav")'"#)
        .exits(1)
        .says(r#"nearest on this screen: id("save")"#);
    user.run("inspect dump.xml --select save").exits(2).says("is not a selector");
}

#[test]
fn a_file_that_is_no_dump_is_named() {
    let user = User::new();
    user.write("notes.txt", "milk").write("cut.xml", &DUMP[..400]);
    for file in ["notes.txt", "cut.xml", "gone.xml", "."] {
        user.run(&format!("inspect {file}")).exits(2).says(&format!("cannot inspect {file}: "));
    }
}

#[test]
fn the_live_screen_is_read_and_the_phone_left_alone() {
    let phone = phones(&["notes"]);
    let before = phone.settings();
    assert!(User::with_phones(&phone).run("inspect --json").json()["nodes"].as_array().unwrap().len() > 3);
    assert_eq!((phone.foreground(), phone.settings(), phone.agent_is_running()), (None, before, false));
}

#[test]
fn a_simulator_shows_its_app_on_both_systems() {
    User::new().run("inspect -d sim").exits(0).says(r#"id("done")"#);
    User::new().run("inspect -d sim -is_harmonyos").exits(0).says("保温杯");
}

#[test]
fn an_app_that_the_flag_names_is_started_or_refused() {
    let phone = phones(&["notes"]);
    let (user, before) = (User::with_phones(&phone), phone.settings());
    user.run("inspect -a org.example.notes").exits(0).says(r#"id("done")"#);
    assert_eq!(phone.settings(), before);
    user.run("inspect -a org.example.gone").exits(1).says("not installed");
    with_dump().run("inspect dump.xml -a org.example.notes").exits(2).says("needs no app");
}
