//! Checking on a result: `show --left-out`, and the log's id in `gain history`.

mod support;

use std::process::Output;

use support::*;

fn passing_tests() -> String {
    let passes: String = (1..=40).map(|n| format!("test cart::case_{n} ... ok\n")).collect();
    format!("running 40 tests\n{passes}test result: ok. 40 passed; 0 failed\n")
}

fn show(user: &User, args: &[&str]) -> Output {
    user.command(BINARY).arg("show").args(args).output().unwrap()
}

#[test]
fn only_the_lines_that_the_model_did_not_get_are_shown() {
    let user = User::new();
    user.filter("cargo test", 0, passing_tests());
    let passes: String = (1..=40).map(|n| format!("{}:test cart::case_{n} ... ok\n", n + 1)).collect();
    let expected = format!("1:running 40 tests\n{passes}");
    assert_eq!(text(&show(&user, &["--left-out"]).stdout), expected);
    let narrowed = show(&user, &["--left-out", "--lines", "1-9", "--grep", "7"]);
    assert_eq!(text(&narrowed.stdout), "8:test cart::case_7 ... ok\n");
}

#[test]
fn a_fold_and_what_it_left_out_add_up_to_the_output() {
    let user = User::new();
    let output: String = (1..=4_000).map(|n| format!("copied row {n} of the table\n")).collect();
    let result = text(&user.filter("./migrate.sh", 1, &output));
    let left_out = text(&show(&user, &["--left-out"]).stdout);
    let mut rows: Vec<&str> = result.lines().filter(|line| !line.starts_with('[')).collect();
    rows.extend(left_out.lines().map(|line| line.split_once(':').unwrap().1));
    rows.sort_by_key(|row| row.split(' ').nth(2).unwrap().parse::<u32>().unwrap());
    assert!(rows.into_iter().eq(output.lines()));
}

#[test]
fn a_failure_that_was_passed_on_whole_has_nothing_left_out() {
    let user = User::new();
    user.filter("cat notes", 1, passing_tests());
    let shown = show(&user, &["--left-out"]);
    assert!(shown.stdout.is_empty() && shown.status.code() == Some(1));
    assert!(text(&shown.stderr).contains("no line of"));
}

#[test]
fn the_history_gives_the_id_of_a_windows_log() {
    let user = User::new();
    user.command(BINARY)
        .args(["run", "--head-lines", "1", "--tail-lines", "1", "--", "seq", "11", "14"])
        .output()
        .unwrap();
    let logs = user.logs();
    let id = logs[0].file_stem().unwrap().to_str().unwrap();
    assert!(text(&user.command(BINARY).args(["gain", "history"]).output().unwrap().stdout).contains(id));
    assert_eq!(text(&show(&user, &[id, "--left-out"]).stdout), "2:12\n3:13\n");
}
