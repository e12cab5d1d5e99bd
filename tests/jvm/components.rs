//! Services, receivers, providers, alarms, jobs, toasts and notifications, as their guides describe them.

use kea::internal::device::Input;
use kea::prelude::*;

use crate::lab::Lab;

crate::cases!(
    a_service_is_created_once_and_started_each_time,
    a_service_lives_while_it_is_started_or_bound,
    a_declared_receiver_gets_a_broadcast,
    an_ordered_broadcast_goes_by_priority_until_it_is_aborted,
    a_provider_answers_and_its_observers_hear_of_changes,
    an_alarm_rings_on_time_and_outlives_a_kill_but_not_a_stop,
    a_job_runs_once_between_its_latency_and_its_deadline,
    a_toast_is_told_once,
    a_notification_needs_its_permission_and_opens_its_activity_from_the_shade,
);

fn a_service_is_created_once_and_started_each_time() {
    let mut lab = Lab::after(&[]);
    lab.run("component start; component start").says("Worker.create Worker.start(1) Worker.start(2)");
    lab.run("component stop").says("Worker.destroy");
}

fn a_service_lives_while_it_is_started_or_bound() {
    let mut lab = Lab::after(&[]);
    lab.run("component bind").says("Worker.create Worker.bind connected");
    lab.run("component start").run("component stop").says("Worker.start(1)");
    lab.run("component unbind").says("Worker.unbind Worker.destroy");
}

fn a_declared_receiver_gets_a_broadcast() {
    Lab::after(&[]).run("component send").says("Receiver(sent,null)");
}

fn an_ordered_broadcast_goes_by_priority_until_it_is_aborted() {
    Lab::after(&[]).run("component send_ordered").says("by3 by32 Receiver(ordered,by32)");
}

fn a_provider_answers_and_its_observers_hear_of_changes() {
    Lab::after(&[]).run("component query").says("/rows changed");
}

fn an_alarm_rings_on_time_and_outlives_a_kill_but_not_a_stop() {
    let mut lab = Lab::after(&["component alarm"]);
    lab.press(Key::Home).forget().driver().kill_in_background().unwrap();
    lab.wait(3590).says("").wait(10).says("Receiver(alarm,null)");
    lab.launch().run("component alarm").forget().driver().stop().unwrap();
    lab.wait(3700).says("");
}

fn a_job_runs_once_between_its_latency_and_its_deadline() {
    Lab::after(&["component job"]).wait(3590).says("").wait(80).says("Job.start(5)");
}

fn a_toast_is_told_once() {
    let mut lab = Lab::after(&["component toast"]);
    assert_eq!(lab.driver().take_toast().unwrap().as_deref(), Some("Toasted"));
    assert_eq!(lab.wait(5).driver().take_toast().unwrap(), None);
}

fn a_notification_needs_its_permission_and_opens_its_activity_from_the_shade() {
    let mut lab = Lab::after(&["component notify"]);
    assert!(!lab.send(Input::OpenNotifications).screen().has(text("Headline")));
    lab.press(Key::Back).run("other notifications").tap(text("Allow")).run("component notify");
    lab.send(Input::OpenNotifications).tap(text("Headline")).shows("B1");
    assert!(!lab.send(Input::OpenNotifications).screen().has(text("Headline")));
}
