//! Property files in Python, run by the `kea` program with no Cargo.

use std::process::Command;

use crate::support::{Ran, User};

const HEAD: &str = "from kea import *\nID = 'org.example.notes:id/'\n";

pub const SKIP_WELCOME: &str = "
    @initializer()
    def set_up(self):
        d(resourceId=ID + 'done').click_exists()
";

pub const SEARCH: &str = "
    @mainPath()
    def to_search(self):
        for _ in range(2):
            d(resourceId=ID + 'search').click()
            d(description='Navigate up').click()
        d(resourceId=ID + 'search').click()

    @precondition(lambda self: d(resourceId=ID + 'query').exists() and not d(text='Settings').exists())
    @rule()
    def survives(self):
        query = st.text(alphabet=string.ascii_lowercase, min_size=3, max_size=9).example()
        d(resourceId=ID + 'query').set_text(query)
        d.set_orientation('l')
        d.set_orientation('n')
        assert d(resourceId=ID + 'query').get_text() == query
";

pub fn interpreter() -> String {
    let found = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output().unwrap();
    String::from_utf8(found.stdout).unwrap().trim().to_owned()
}

pub fn user_with(files: &[(&str, &str)]) -> User {
    let user = User::new().without_cargo().variable("KEA_PYTHON", interpreter());
    for (name, class) in files {
        user.write(name, &format!("{HEAD}class Test(KeaTest):{class}"));
    }
    user
}

/// Runs one rule, whose body starts at line 6, on the correct app.
fn run_rule(body: &str) -> Ran {
    let class = format!("\n    @rule()\n    def it(self):\n        {}\n", body.replace('\n', "\n        "));
    user_with(&[("p.py", &class)]).run("-f p.py -d sim:notes+fixed -p random --count 20 --seed 1")
}

#[test]
#[ignore = "needs Python"]
fn a_failed_assert_is_shrunk_saved_and_replayed() {
    let user = user_with(&[("search.py", &format!("{SKIP_WELCOME}{SEARCH}"))]);
    user.run("-f search.py -d sim:notes -p guided --count 10 --seed 1")
        .exits(101)
        .says("at search.py:22")
        .says("failed, with query = 'aaa'")
        .says("2. Check search::Test::survives with \"aaa\"")
        .says("reproduced 3 of 3");
    let saved = std::fs::read_dir(user.path("kea-regressions")).unwrap().flatten().next().unwrap().path();
    let replay = format!("-f search.py --replay {} -d", saved.display());
    user.run(&format!("{replay} sim:notes")).exits(101).says("query = 'aaa'");
    user.run(&format!("{replay} sim:notes+fixed")).exits(0);
}

#[test]
#[ignore = "needs Python"]
fn a_folder_keeps_equal_names_apart_and_runs_one_of_its_initializers() {
    let class = format!("{SKIP_WELCOME}{SEARCH}");
    let strict = class.replace("click_exists()", "click()");
    let user = user_with(&[("all/a.py", &class), ("all/b.py", &strict), ("all/more/a.py", &strict)]);
    user.write("all/helper.py", "raise SystemExit('this is no property file')");
    let names = ["all::a::Test::survives", "b::Test::survives", "more::a::Test::survives"];
    let listed = user.run("-f all --list").exits(0);
    names.iter().fold(listed, |listed, name| listed.says(&format!("{name}: test")));
    user.write("config.yml", "files: [all]\ndevice: sim:notes+fixed\npolicy: guided\ncount: 30\n");
    names.iter().fold(user.run("--strict").exits(0), |ran, name| ran.says(name));
}

#[test]
#[ignore = "needs Python"]
fn every_other_way_to_go_wrong_fails_that_test_with_its_place() {
    let cases: [(&str, &[&str]); 4] = [
        ("x = {}\nx['gone']", &["KeyError: 'gone'", "at p.py:7", "Traceback"]),
        ("d.xpath('//a')", &["kea has no `d.xpath`", "at p.py:6"]),
        ("d(txet='a').exists()", &["no selector `txet`"]),
        ("import os\nos._exit(3)", &["the Python interpreter ended", "p::Test::it"]),
    ];
    for (body, parts) in cases {
        parts.iter().fold(run_rule(body).exits(101), |ran, part| ran.says(part));
    }
    let user = user_with(&[("good.py", SEARCH), ("bad.py", "\n    if True\n")]);
    user.run("-f bad.py --list").exits(2).says("bad.py:4: SyntaxError");
    user.run("-f . -d sim:notes+fixed --count 1 --seed 1").exits(101).says("bad::loads").says("at bad.py:4");
    let user = user_with(&[("p.py", SEARCH)]).variable("KEA_PYTHON", "/no/python");
    user.run("-f p.py -d sim").exits(2).says("Install Python 3.9");
}

#[test]
#[ignore = "needs Python"]
fn random_and_hypothesis_draw_from_kea_and_shrink() {
    let body = "from hypothesis import strategies\n\
        n = random.randint(0, 1000) + strategies.integers(0, 1000).example()\n\
        assert n < 100 or random.choice('ab') == 'c'";
    run_rule(body).exits(101).says("with n = 100");
}

#[test]
#[ignore = "needs Python"]
fn sleeps_take_the_devices_time_and_a_missing_widget_can_be_caught() {
    let body = "time.sleep(200)\ntry:\n  d(text='No such text').click(timeout=1)\n  assert False\n\
        except UiObjectNotFoundError:\n  print('caught')";
    run_rule(body).exits(0).says("p::Test::it");
}

#[test]
#[ignore = "needs Python"]
fn a_bundle_is_emptied_with_the_apps_data() {
    let class = format!(
        "\n    _added = Bundle('added'){SKIP_WELCOME}
    @precondition(lambda self: d(resourceId=ID + 'add').exists())
    @rule()
    def adds(self):
        assert all(d(text=title).exists() for title in self._added.get_all_data())
        title = self._added.get_random_text()
        d(resourceId=ID + 'add').click()
        d(resourceId=ID + 'body').set_text(title)
        d(description='Navigate up').click()
        self._added.add(title)
        with open('sizes', 'a') as sizes:
            print(len(Bundle('added').get_all_data()), file=sizes)
"
    );
    let user = user_with(&[("p.py", &class)]);
    user.run("-f p.py -d sim:notes+fixed -p random --weights check=1 -n 2 --count 6 --reset clear").exits(0);
    assert_eq!(user.read("sizes"), "1\n2\n".repeat(3));
}

#[test]
#[ignore = "needs Python"]
fn a_main_path_that_reads_the_screen_is_one_step() {
    let reading = SEARCH.replace("for _ in range(2):", "if d(resourceId=ID + 'search').exists():");
    let user = user_with(&[("p.py", &format!("{SKIP_WELCOME}{reading}"))]);
    user.run("-f p.py -d sim:notes -p guided --count 2 --shrink-timeout 0")
        .exits(101)
        .says("1. Check p::Test::to_search")
        .says("2. Check p::Test::survives");
}

#[test]
#[ignore = "needs Python"]
fn the_calls_of_hmdriver2_work_on_harmonyos() {
    let class = "
    @precondition(lambda self: d(id='done').exists())
    @rule()
    def leaves(self):
        assert d(id='done').isClickable and d(id='done').type == 'Button'
        d(id='done').click()
        assert d(id='add').exists()
";
    let user = user_with(&[("p.py", class)]);
    user.run("-f p.py -d sim:notes+fixed -is_harmonyos -p random --weights check=1 --count 1 --strict")
        .exits(0);
}

#[test]
#[ignore = "needs mypy"]
fn the_stubs_type_a_property_file() {
    let user = user_with(&[("p.py", SEARCH), ("wrong.py", "\n    size: str = d(text='a').count\n")]);
    user.run("stubs .").exits(0);
    let mypy = |file| {
        let arguments = ["--check-untyped-defs", "--cache-dir=/dev/null", file];
        let output = Command::new("mypy").args(arguments).current_dir(user.path("")).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    assert_eq!(mypy("p.py"), "Success: no issues found in 1 source file\n");
    assert!(mypy("wrong.py").contains("expression has type \"int\""));
}

#[test]
#[ignore = "needs adb, and Python with the uiautomator2 of KEA_PINNED_UIAUTOMATOR2"]
fn each_call_gives_what_it_gives_in_the_uiautomator2_that_python_kea_pins() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/commands/alike.py");
    let phone = kea_sim::Simulator::start(&"notes+fixed".parse().unwrap()).unwrap();
    let (server, user) = (kea_support::adb::AdbServer::start(), user_with(&[]));
    let mut theirs = Command::new(interpreter());
    theirs.arg(script).arg(server.connect(&phone)).current_dir(user.path("")).env_clear();
    theirs.env("ANDROID_ADB_SERVER_PORT", server.port().to_string()).env("HOME", user.path(""));
    let ran = theirs.env("PYTHONPATH", std::env::var("KEA_PINNED_UIAUTOMATOR2").unwrap()).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    let theirs = user.read("seen.txt");
    assert!(theirs.lines().count() > 40);

    user.write("seen.txt", "").write("alike.py", &std::fs::read_to_string(script).unwrap());
    let rule = "import alike\nclass T(KeaTest):\n    @rule()\n    def it(self):\n        alike.record(d)\n";
    user.write("p.py", &format!("{HEAD}{rule}"));
    user.run("-f p.py -d sim:notes+fixed -p random --weights check=1 --count 1").exits(0);
    let ours = user.read("seen.txt");
    let differences: Vec<_> =
        ours.lines().zip(theirs.lines()).filter(|(ours, theirs)| ours != theirs).collect();
    assert_eq!((differences, ours.lines().count()), (Vec::new(), theirs.lines().count()));
}
