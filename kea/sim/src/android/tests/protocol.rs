use super::*;
use crate::Link;

#[test]
fn the_server_names_why_it_cannot_choose_a_phone() {
    let phone = |serial: &str, link| Spec::default().serial(serial).link(link);
    let none = Simulator::builder().start().unwrap();
    assert_eq!(query(&none, "host:devices").unwrap(), "");
    assert_eq!(query(&none, "host:get-state").unwrap_err(), "no devices/emulators found");

    let builder =
        Simulator::builder().phone(&phone("10.0.0.2:5555", Link::Online)).phone(&phone("b", Link::Offline));
    let sim = builder.phone(&phone("c", Link::Unauthorized)).start().unwrap();
    assert_eq!(query(&sim, "host:devices").unwrap(), "10.0.0.2:5555\tdevice\nb\toffline\nc\tunauthorized\n");
    assert_eq!(query(&sim, "host-serial:10.0.0.2:5555:features").unwrap(), "shell_v2,cmd");
    assert_eq!(query(&sim, "host:transport-any").unwrap_err(), "more than one device/emulator");
    assert_eq!(query(&sim, "host:transport:b").unwrap_err(), "device offline");
    assert_has(query(&sim, "host:tport:serial:c").unwrap_err(), "device unauthorized");
    assert_eq!(query(&sim, "host:transport:d").unwrap_err(), "device 'd' not found");
}

#[test]
fn a_pushed_file_can_be_pulled() {
    let bench = Bench::new("");
    let message =
        |id: &str, text: &str| [id.as_bytes(), &(text.len() as u32).to_le_bytes(), text.as_bytes()].concat();
    let send = |path: &str| {
        [message("SEND", &format!("{path},420")), message("DATA", "hi"), message("DONE", "")].concat()
    };
    let mut stream = bench.open("sync:").unwrap();
    stream
        .write_all(&[send("/sdcard/new/a"), message("RECV", "/sdcard/new/a"), send("/system/a")].concat())
        .unwrap();
    let refusal = message("FAIL", "couldn't create file: Read-only file system");
    assert_eq!(
        rest(stream).into_bytes(),
        [message("OKAY", ""), message("DATA", "hi"), message("DONE", ""), refusal].concat()
    );
    assert_eq!(bench.out("md5sum /sdcard/new/a"), "49f68a5c8493ec2c0bf489821c21fc3b  /sdcard/new/a\n");
}

#[test]
fn a_forward_reaches_the_agent() {
    let bench = Bench::running("");
    let mut stream = connect(&bench.sim);
    ask(&mut stream, "host:forward:tcp:0;tcp:9008").unwrap();
    let port: u16 = rest(stream)[8..].parse().unwrap();
    assert_has(query(&bench.sim, "host:list-forward").unwrap(), &format!("tcp:{port} tcp:9008\n"));
    let mut local = TcpStream::connect(("127.0.0.1", port)).unwrap();
    local.write_all(b"GET /ping HTTP/1.0\r\n\r\n").unwrap();
    assert_has(rest(local), "\r\n\r\npong");
}

#[test]
fn nonsense_ends_only_its_own_connection() {
    let bench = Bench::new("");
    for address in [bench.sim.server_addr(), bench.sim.adbd_addr()] {
        let mut stream = TcpStream::connect(address).unwrap();
        stream.write_all(&[0xAB; 24]).unwrap();
        assert!(!matches!(stream.read(&mut [0]), Ok(1)));
    }
    assert_eq!(bench.out("echo alive"), "alive\n");
}

#[test]
fn dropping_the_simulator_ends_its_streams_and_frees_the_phone() {
    let bench = Bench::running("+phone");
    let (log, phone) =
        (bench.open("shell:logcat | grep x").unwrap(), std::sync::Arc::downgrade(&bench.sim.device));
    drop(bench.sim);
    rest(log);
    eventually(|| phone.strong_count() == 0);
}
