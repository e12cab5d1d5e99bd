//! `aa`, `bm`, `hidumper` and `hilog`.

use std::collections::BTreeSet;
use std::io::Read;

use kea_sim::{Fault, Simulator};
use regex::Regex;

use super::fixture::{BUNDLE, Hdc, ask, corpus, greet, launched, send, spec, start};

fn faultlogger(sim: &Simulator, options: &str) -> String {
    sim.sh(&format!("hidumper -s 1201 -a '-p Faultlogger {options}'"))
}

fn fault_names(sim: &Simulator, options: &str) -> BTreeSet<String> {
    let list = faultlogger(sim, &format!("-l {options}"));
    list.split("******\n").nth(1).unwrap().lines().map(str::to_owned).collect()
}

/// The name and text of the one report that a tap causes.
fn report_of(sim: &Simulator, id: &str) -> (String, String) {
    let before = fault_names(sim, "");
    sim.launch();
    sim.tap("id", id);
    let new: Vec<_> = fault_names(sim, "").difference(&before).cloned().collect();
    assert_eq!(new.len(), 1, "{new:?}");
    (new[0].clone(), faultlogger(sim, &format!("-f {}", new[0])))
}

#[test]
fn each_kind_of_fault_kills_the_app_and_leaves_a_report() {
    let sim = start(spec());
    for (id, kind, text) in [
        (
            "script",
            "jscrash",
            "Error message:no cart\nStacktrace:\n    at pay entry (entry/src/main/ets/pages/Cart.ets:7:",
        ),
        ("native", "cppcrash", "/libpay.so(Sign+"),
        ("hang", "appfreeze", "Reason:THREAD_BLOCK_6S\n"),
    ] {
        let (name, report) = report_of(&sim, id);
        assert!(Regex::new(&format!(r"^{kind}-{BUNDLE}-\d+-\d{{14}}$")).unwrap().is_match(&name), "{name}");
        assert!(report.contains(text) && report.contains(&format!("Module name:{BUNDLE}\n")), "{report}");
        assert_eq!(sim.foreground(), None);
    }
}

#[test]
fn the_fault_log_holds_old_faults_and_those_of_other_bundles() {
    let sim = launched(spec());
    let own = fault_names(&sim, &format!("-m {BUNDLE}"));
    assert_eq!((own.len(), fault_names(&sim, "").len()), (2, 3));
    let now = sim.sh("date +%s");
    assert!(
        faultlogger(&sim, &format!("-l -t {}", now.trim()))
            .contains("No fault log exist.\nFault log list:\n")
    );
    sim.tap("id", "caught");
    sim.inject(Fault::OtherAppCrash);
    assert_eq!(fault_names(&sim, &format!("-m {BUNDLE}")), own);
    assert_eq!(fault_names(&sim, "").iter().filter(|name| name.contains(BUNDLE)).count(), 3);
    assert!(fault_names(&sim, "-LogSuffixWithMs").iter().all(|name| name.ends_with(".log")));
    assert!(faultlogger(&sim, "-f jscrash-a.b-1-2").ends_with("Fail to dump the log.\n"));
}

#[test]
fn an_app_keeps_its_last_ten_reports_of_a_kind() {
    let sim = start(spec());
    let names: Vec<_> = (0..11).map(|_| report_of(&sim, "native").0).collect();
    let kept = fault_names(&sim, "");
    assert!(!kept.contains(&names[0]) && names[1..].iter().all(|name| kept.contains(name)));
}

#[test]
fn hilog_replays_and_then_follows() {
    let sim = launched(spec());
    let mut stream = greet(&sim, sim.serial());
    send(&mut stream, b"shell hilog -L E");
    stream.peek(&mut [0]).unwrap();
    sim.tap("id", "script");
    let (mut seen, mut piece) = (String::new(), [0; 4096]);
    while !seen.contains("is about to exit due to RuntimeError") {
        let count = stream.read(&mut piece).unwrap();
        assert_ne!(count, 0, "{seen}");
        seen += &String::from_utf8_lossy(&piece[..count]);
    }
    assert!(seen.contains("render_service") && !seen.contains("Zeroth"), "{seen}");
    sim.sh("hilog -r");
    assert_eq!(sim.sh("hilog -x"), "");
}

#[test]
fn aa_and_bm_exit_with_zero_when_they_fail() {
    let sim = launched(spec());
    for (line, complaint) in [
        (format!("aa start -b {BUNDLE} -a MainAbility"), "Error Code:10104001"),
        (format!("aa start -b {BUNDLE}"), "Error Code:10103101"),
        ("aa force-stop a.b".into(), "Error Code:10104002"),
        ("bm dump -n a.b".into(), "error: failed to get information"),
        ("bm clean -n a.b -d".into(), "error: failed to clean bundle data files."),
        ("bm uninstall -n com.huawei.hmos.settings".into(), "error: uninstall system app error."),
    ] {
        let said = sim.sh(&format!("{line}; echo $?"));
        assert!(said.contains(complaint) && said.ends_with("\n0\n"), "{line}: {said}");
    }
    sim.sh(&format!("uitest uiInput inputText 500 120 kept; aa force-stop {BUNDLE}"));
    sim.launch();
    assert_eq!(sim.text_of("name"), "kept");
    sim.sh(&format!("bm clean -n {BUNDLE} -d"));
    sim.launch();
    assert_eq!(sim.text_of("name"), "");
}

#[test]
fn a_timeout_override_shows_in_the_settings_until_it_is_restored() {
    let sim = start(spec());
    let before = sim.settings();
    sim.sh("power-shell timeout -o 86400000");
    assert_ne!(sim.settings(), before);
    sim.sh("power-shell timeout -r");
    assert_eq!(sim.settings(), before);
}

#[test]
#[ignore = "needs the corpus"]
fn tools_print_what_real_ones_do() {
    let sim = launched(spec().api(29));
    let digits = Regex::new(r"[\d.]*\d").unwrap();
    let forms = |text: &str| -> Vec<String> {
        text.lines()
            .map(|line| digits.replace_all(line.trim_end_matches([' ', '-']), "0").into_owned())
            .collect()
    };
    let missions =
        corpus("aa_dump_missions.txt").replace("com.kuaishou.hmapp", BUNDLE).replace("kwai", "entry");
    assert_eq!(forms(&sim.sh("aa dump -l")), forms(missions.trim_start()));

    sim.sh("power-shell suspend");
    for (line, file) in [
        ("hidumper -s RenderService -a screen", "hidumper_render_screen.txt"),
        ("hidumper -s DisplayManagerService -a -a", "hidumper_display.txt"),
    ] {
        let real = forms(&corpus(file));
        forms(&sim.sh(line)).iter().for_each(|form| assert!(real.contains(form), "{line}: {form}"));
    }

    let sim = start(spec());
    let freeze = report_of(&sim, "hang").1;
    let keys = corpus("faultlog_appfreeze_head.txt");
    let mut ours = freeze.lines().map(|line| line.split(':').next());
    keys.lines().for_each(|line| assert!(ours.any(|key| key == line.split(':').next()), "{line}"));

    report_of(&sim, "script");
    let hilog =
        Regex::new(r"^\d\d-\d\d \d\d:\d\d:\d\d\.\d{3} [ \d]{5} [ \d]{5} [DIWEF] [ACI][\dA-F]{5}/\S+: ")
            .unwrap();
    (corpus("hilog_phone.txt") + &sim.sh("hilog -x"))
        .lines()
        .for_each(|line| assert!(hilog.is_match(line), "{line}"));

    assert_eq!(ask(&sim, sim.serial(), &format!("uninstall {BUNDLE}")), corpus("hdc_uninstall_stdout.bin"));
}
