//! kea's own agent.

use std::time::Duration;

use kea::internal::device::{Capability, Input, Wait};
use kea::internal::screen::start::id;

use super::lab::{Bench, Mode, place, tap, text_of};

#[test]
fn it_is_the_default_and_nothing_listens_on_tcp() {
    for (mode, name, listeners) in [(Mode::Agent, "kea's agent", 0), (Mode::U2, "u2.jar", 1)] {
        let bench = Bench::new("").driven_by(mode);
        let mut driver = bench.launched();
        tap(&mut *driver, "add");
        assert_eq!((driver.info().mode.as_str(), bench.stats().tcp_listeners), (name, listeners));
    }
    assert_eq!(Bench::new("").launched().info().mode, "kea's agent");
}

#[test]
fn if_it_does_not_start_kea_says_why_and_uses_the_stock_commands() {
    let bench = Bench::new("+quirk=broken-agent");
    let before = bench.state();
    let mut driver = bench.launched();
    tap(&mut *driver, "add");
    assert_eq!(text_of(&mut *driver, "count"), "1");
    assert!(
        driver.info().advice.concat().contains("NoSuchMethodError") && !driver.info().can(Capability::Toasts)
    );
    assert_eq!((driver.close(), bench.state(), bench.stats().tcp_listeners), (vec![], before, 0));
}

#[test]
fn an_input_and_its_still_result_cost_one_round_trip_with_or_without_events() {
    for options in ["", "+quirk=no-events"] {
        let bench = Bench::new(&format!("+phone+virtual{options}"));
        let mut driver = bench.launched();
        let add = Input::Tap(place(&driver.dump().unwrap(), "add"));
        let calls = bench.stats().agent_calls;
        for count in 1..=10 {
            let (sent, dumps) = driver
                .send_and_watch(&add, Wait { within: Duration::from_secs(5), until_still: true })
                .unwrap();
            let [.., changed, last] = &dumps[..] else { panic!("{dumps:?}") };
            assert!([changed, last].iter().all(|dump| dump.screen.has(id("count").text(count.to_string()))));
            assert!(last.ended - sent < Duration::from_millis(500), "it waited on after the change");
        }
        assert_eq!(bench.stats().agent_calls - calls, 10);
    }
}
