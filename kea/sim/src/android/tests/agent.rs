use super::*;

#[test]
fn the_agent_needs_its_jar_its_shell_and_the_phone_to_itself() {
    assert_eq!(Bench::new("+no-agent").shell(START_AGENT).2, 134);
    let mut bench = Bench::running("");
    assert_has(bench.out("toybox md5sum /data/local/tmp/u2.jar"), "d4f2cb5299dfd894a40fdde067b56bc9");
    assert_has(bench.out(START_AGENT), "already registered!");
    let mut stream = bench.open("tcp:9008").unwrap();
    stream.write_all(b"GET /stop HTTP/1.1\r\n\r\n").unwrap();
    assert_eq!(rest(stream), "");
    assert_eq!(bench.open("tcp:9008").unwrap_err(), "closed");
    assert_has(bench.out(START_AGENT), "already registered!");
    assert_eq!(bench.shell("pkill -9 -f com.wetest.uia2.Main").2, 0);
    assert!(!bench.sim.agent_is_running());
    bench.start_agent();
}

#[test]
fn a_kept_connection_is_closed_when_idle() {
    let bench = Bench::running("");
    let mut stream = bench.open("tcp:9008").unwrap();
    for _ in 0..2 {
        stream.write_all(b"GET /ping HTTP/1.1\r\n\r\n").unwrap();
        read_until(&stream, "pong");
    }
    assert_eq!(rest(stream), "");
    assert!(bench.sim.agent_is_running());
}

#[test]
fn text_is_damaged_as_on_a_phone() {
    let bench = Bench::running("");
    assert_has(bench.dump(), r#"text="Your name" resource-id="org.example.lab:id/name""#);
    bench.call("setText", json!([by_id("name"), "é😀<\\\"\n"]));
    bench.call("setText", json!([by_id("secret"), "abc"]));
    assert_has(bench.dump(), r#"text="é..&lt;\&quot;&#10;""#);
    assert_has(bench.dump(), r#"text="•••""#);
    assert_eq!(bench.text("name"), "é😀<\\\"\n");
    bench.post(
        "application/json",
        &json!({"id": 1, "method": "setText", "params": [by_id("name"), "é"]}).to_string(),
    );
    assert_eq!(bench.text("name"), "\u{fffd}\u{fffd}");
}

#[test]
fn the_two_selector_engines_disagree() {
    let bench = Bench::running("");
    let lower = json!({"mask": 2, "textContains": "row 1"});
    assert_eq!(bench.call("exist", json!([lower])), false);
    assert_ne!(bench.call("count", json!([lower])), 0);
    let clock = by_id("com.android.systemui:id/clock");
    assert_eq!(
        (bench.call("exist", json!([clock])), bench.call("count", json!([clock]))),
        (true.into(), 0.into())
    );
    let far = json!({"mask": 0x100_0001, "text": "Row 1", "instance": 9});
    assert_eq!(bench.call("exist", json!([far])), true);
    assert_eq!(bench.try_call("objInfo", json!([far])).unwrap()["error"]["data"], "UiSelector[TEXT=Row 1]");
    let mut third = json!({"mask": 0x120_0000, "resourceId": "org.example.lab:id/row", "instance": 2});
    (third["childOrSibling"], third["childOrSiblingSelector"]) = (json!(["child"]), json!([by_id("title")]));
    assert_eq!(bench.call("getText", json!([third])), "Row 2");
}

#[test]
fn bad_calls_get_the_protocols_errors() {
    let bench = Bench::running("");
    let code = |method, params| bench.try_call(method, params).unwrap()["error"]["code"].clone();
    assert_eq!(code("makeToast", json!(["a"])), -32601);
    assert_eq!(code("click", json!([1, "2"])), -32602);
    assert_has(bench.post("application/json", "{").unwrap(), "-32700");
    assert_eq!(bench.post("application/json", "").unwrap(), "Invalid http post data!");
}

#[test]
fn late_inputs_keep_their_order() {
    let bench = Bench::running("+phone");
    let rows = [1, 2, 3].map(|n| bench.centre(by_text(&format!("Row {n}"))));
    let mut phone = bench.sim.device.phone();
    phone.freeze(Duration::from_secs(1));
    let before = phone.frame();
    for (x, y) in rows {
        phone.receive(crate::Input::Touch { at: (x as i32, y as i32), hold_ms: 0 });
    }
    assert_eq!(phone.frame(), before);
    drop(phone);
    eventually(|| bench.sim.input_log().len() == 3);
    assert_eq!(bench.text("last"), "Click { id: row, key: 3 }");
    assert_eq!(bench.sim.stats().floor, Duration::from_millis(160));
}

#[test]
fn windows_come_in_an_order_that_depends_on_the_seed() {
    let app_first = |seed| {
        let xml = Bench::running(&format!("+seed={seed}")).dump();
        xml.find(PACKAGE) < xml.find("com.android.systemui")
    };
    assert!((0..12).any(app_first) && !(0..12).all(app_first));
}
