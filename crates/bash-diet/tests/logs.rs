//! `filter`, the limits that it applies, the logs that it leaves, and `show`.

mod support;

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use support::*;

/// Lines of about `size` bytes in all that share no shape, so that only a limit makes them fold.
fn prose(size: usize) -> String {
    let mut seed = 1_u64;
    let mut letter = |at: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        if at % 50 == 49 { '\n' } else { char::from(b"ghijklmnopqrstuvwxyz "[(seed >> 33) as usize % 21]) }
    };
    (0..size).map(&mut letter).collect()
}

fn shared_folder(user: &User) -> std::path::PathBuf {
    user.tmp.join(format!("bash-diet-{}", rustix::process::getuid().as_raw()))
}

#[test]
fn the_limit_follows_the_status_as_the_clients_does() {
    let (user, output) = (User::new(), prose(20_000));
    for (line, status, is_whole) in [
        ("./tool", 0, true),
        ("./tool", 1, false),
        ("./tool; diff a b", 1, true),
        ("./tool; diff a b", 2, false),
        ("./tool; test -f x", 1, true),
        ("./tool; timeout 5 diff a b", 1, false),
    ] {
        let result = user.filter(line, status, &output);
        assert!(if is_whole { result.len() > 19_000 } else { result.len() <= 10_000 }, "{line}, status {status}");
    }
}

#[test]
fn the_clients_settings_move_the_limit() {
    let user = User::new();
    assert!(user.filter("./tool", 0, prose(50_000)).len() <= 4_000);
    user.write("home/.claude/settings.json", r#"{"bashOutputMaxChars": 60000}"#);
    assert!(user.filter("./tool", 0, prose(50_000)).len() > 48_000);
    user.write("project/.claude/settings.json", r#"{"bashOutputMaxChars": 5000}"#);
    assert!(user.filter("./tool", 0, prose(6_000)).len() <= 4_000);

    let lowered = User::new();
    let result = with_input(
        lowered.command(BINARY).arg("filter").env("BASH_MAX_OUTPUT_LENGTH", "2000"),
        prose(3_000).as_bytes(),
    );
    assert!(result.stdout.len() <= 2_000);
}

#[test]
fn fold_at_folds_earlier() {
    let (user, output) = (User::new(), prose(12_000));
    let with_variable =
        |value| with_input(user.command(BINARY).arg("filter").env("BASH_DIET_FOLD_AT", value), output.as_bytes());
    assert!(with_variable("8000").stdout.len() <= 8_000);
    assert!(with_variable("many").stdout.len() > 11_000);
    user.write(
        user.data().join("settings.json"),
        "\u{feff}{\r\n// mine\r\n\"version\": 1, \"fold_at\": 8000, \"later\": 1,\r\n}",
    );
    assert!(user.filter("./tool", 0, &output).len() <= 8_000);
    assert!(with_variable("20000").stdout.len() > 11_000);
}

#[test]
fn bad_input_is_logged_exactly_and_keeps_its_end() {
    let user = User::new();
    let invalid = [long_output().as_bytes(), b"\xff\0\xed\x95 error: the end\n"].concat();
    let one_line = [vec![b'x'; 50_000_000], b"\nerror: the end\n".to_vec()].concat();
    for (line, input) in [("./tool", &invalid), ("if then ((( '", &invalid), ("./tool", &one_line)] {
        let result = text(&user.filter(line, 1, input));
        assert!(result.len() <= 10_000 && result.contains("error: the end"), "{result:.500}");
        assert!(fs::read(named_log(&result)).unwrap() == *input);
    }
}

#[test]
fn a_planted_link_is_not_followed_and_nothing_is_left_out() {
    let user = User::new();
    std::os::unix::fs::symlink(&user.project, shared_folder(&user)).unwrap();
    for input in [long_output(), long_output().repeat(15)] {
        assert!(user.filter("./tool", 1, &input) == input.as_bytes());
    }
    assert!(files_below(&user.project).is_empty());
}

#[test]
fn a_log_that_fails_half_way_leaves_the_output_raw() {
    let (user, input) = (User::new(), long_output().repeat(30));
    let output =
        with_input(user.command("bash").args(["-c", "ulimit -f 2000; exec \"$0\" filter", BINARY]), input.as_bytes());
    assert!(output.status.success() && output.stdout == input.as_bytes());
    assert!(user.logs().is_empty());
}

#[test]
fn small_logs_apply_retention_once_an_hour_and_a_large_one_at_once() {
    let user = User::new();
    let age = |name: &str, hours: u64| {
        let file = File::create(shared_folder(&user).join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(hours * 3600)).unwrap();
    };
    let expired_log_outlasts = |output: String| {
        age("old.log", 31 * 24);
        user.filter("./tool", 1, output);
        shared_folder(&user).join("old.log").exists()
    };
    user.filter("./tool", 1, long_output());
    assert!(expired_log_outlasts(long_output()));
    assert!(!expired_log_outlasts(long_output().repeat(12)));
    age(".pruned", 2);
    assert!(!expired_log_outlasts(long_output()));
}

#[test]
fn retention_goes_by_count_age_and_size() {
    let after_one_more = |logs: &[(usize, u64, u64)]| {
        let user = User::new();
        fs::create_dir(shared_folder(&user)).unwrap();
        for (group, &(count, hours, size)) in logs.iter().enumerate() {
            for number in 0..count {
                let log = File::create(shared_folder(&user).join(format!("{group}-{number}.log"))).unwrap();
                log.set_len(size).unwrap();
                log.set_modified(SystemTime::now() - Duration::from_secs(hours * 3600)).unwrap();
            }
        }
        assert!(named_log(&text(&user.filter("./tool", 1, long_output()))).exists());
        user.logs().len()
    };
    assert_eq!(after_one_more(&[(250, 48, 1)]), 200);
    assert_eq!(after_one_more(&[(250, 1, 1), (10, 48, 1)]), 251);
    assert_eq!(after_one_more(&[(3, 29 * 24, 1), (3, 31 * 24, 1)]), 4);
    assert_eq!(after_one_more(&[(6, 1, 240_000_000)]), 5);
}

#[test]
fn show_prints_the_last_or_a_named_log() {
    let user = User::in_session();
    let failure = |args: &[&str]| {
        let output = user.diet(args);
        assert!(!output.status.success());
        text(&output.stderr)
    };
    assert!(failure(&["show"]).contains("no logs yet"));
    let first = named_log(&user.call("bash", LONG).text);
    File::open(&first).unwrap().set_modified(SystemTime::now() - Duration::from_secs(5)).unwrap();
    user.filter("./tool", 1, prose(20_000));

    let id = first.file_stem().unwrap().to_str().unwrap();
    let show = |args: &[&str]| text(&user.diet(&[&["show"], args].concat()).stdout);
    assert_eq!(show(&[]), prose(20_000));
    assert_eq!(show(&[id]), long_output());
    assert_eq!(show(&[first.to_str().unwrap(), "--lines", "2-3"]), "checked item 2 of 4000\nchecked item 3 of 4000\n");
    assert_eq!(show(&[id, "--grep", "^err.r"]), "2001:error: disk 7 is gone\n");
    assert_eq!(failure(&["show", id, "--grep", "error", "--lines", "2002-"]), "");
    assert!(failure(&["show", "zzzzzz"]).contains("no log zzzzzz"));
    assert!(failure(&["show", "--lines", "9-3"]).contains("smaller first"));
    assert!(failure(&["show", "--grep", "("]).contains("regular expression"));
}
