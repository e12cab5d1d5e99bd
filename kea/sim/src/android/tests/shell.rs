use std::process::Command;

use super::*;

#[test]
fn scripts_run_as_in_a_real_sh() {
    let scripts = [
        r#"printf '[%s]' 'a  b' "c  d" e\ f '' "it's" 'say "hi"' "\$x" '$x' a'b'"c""#,
        r#"x='1  2'; printf '[%s]' $x "$x" ${x}y $none "$none" a#b # comment"#,
        "false; echo $?; true && echo yes || echo no; false && echo yes || echo no; ! true; echo $?",
        r#"echo "a$(echo b; echo c)d" `echo e`; (exit 3); echo $?; { echo f; false; }"#,
        "seq 20 | grep 1 | grep -v '^1[0-7]$' | head -n 2; seq 3 | tail -n 1; seq 30 | grep -c 2",
        r"printf 'ab\ncd\nEF\n' | grep -E 'a|c'; printf 'a|c\nb\n' | grep 'a|c'; echo EF | grep -qi ef; echo $?",
        "for n in 1 2 3; do if [ $n -gt 2 ]; then echo big; elif [ $n = 2 ]; then echo two; else echo $n; fi; done",
        "seq 2 | while read line; do echo got $line; done; echo out 2>&1 >/dev/null; echo err >&2",
        r#"A=1 sh -c 'echo $A; exit 7'; echo "$? [$A]"; echo 你好😀; exit 300"#,
        "no-such-program 2>/dev/null",
    ];
    let bench = Bench::new("");
    for script in scripts {
        let real = Command::new("sh").args(["-c", script]).output().unwrap();
        let real = (rest(&real.stdout[..]), rest(&real.stderr[..]), real.status.code().unwrap() as u8);
        assert_eq!(bench.shell(script), real, "{script}");
    }
}

#[test]
fn bad_syntax_runs_nothing() {
    let bench = Bench::new("");
    for line in ["echo a; echo 'b", "echo a; input text (b)", "echo a |", "echo a;;", &"(".repeat(5000)] {
        let (out, err, status) = bench.shell(line);
        assert_eq!((out.as_str(), status), ("", 1), "{line}");
        assert_has(err, "/system/bin/sh: ");
    }
}

#[test]
fn files_are_written_only_where_the_shell_may() {
    let bench = Bench::new("");
    let script = "mkdir -p /sdcard/a/b && cd /sdcard/a && echo 1 > x.txt && echo 2 >> x.txt && cp x.txt y.txt && \
        cat /storage/emulated/0/a/y.txt; ls; rm *.txt; ls; rm b; rm -rf /sdcard/a; ls /sdcard/a";
    assert_eq!(
        bench.out(script),
        "1\n2\nb\nx.txt\ny.txt\nb\nrm: b: Is a directory\nls: /sdcard/a: No such file or directory\n"
    );
    assert_has(bench.out("echo 1 > /system/x"), "Read-only file system");
}

#[test]
fn a_terminal_prompts_echoes_and_takes_ctrl_c() {
    let bench = Bench::new("");
    let mut shell = bench.open("shell:").unwrap();
    read_until(&shell, "kea_sim:/ $ ");
    shell.write_all(b"echo 'a\nb'\n").unwrap();
    assert_eq!(read_until(&shell, "$ "), "echo 'a\r\nb'\r\n> a\r\nb\r\nkea_sim:/ $ ");
    shell.write_all(b"logcat | grep battery\n").unwrap();
    read_until(&shell, "chg=u");
    shell.write_all(b"\x03").unwrap();
    read_until(&shell, "$ ");
    shell.write_all(b"echo $?; exit\n").unwrap();
    assert_has(rest(shell), "130\r\n");
}

#[test]
fn api_23_has_only_the_old_shell() {
    let bench = Bench::new("+api=23");
    assert_eq!(bench.open("shell,v2,raw:true").unwrap_err(), "closed");
    assert_eq!(
        rest(bench.open("shell:cmd; echo MARK$?").unwrap()),
        "/system/bin/sh: cmd: not found\r\nMARK127\r\n"
    );
}
