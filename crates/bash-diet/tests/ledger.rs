//! What calls write to the ledger, on every way of capture.

mod support;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use support::reports::fields;
use support::{BINARY, LONG, User, files_below, long_output, named_log, quote, shells, text, with_input};

const PASSING: &str = "echo 'running 90 tests'; for i in {1..90}; do echo \"test parser::case_$i ... ok\"; done; \
    echo; echo 'test result: ok. 90 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.01s'";

fn days(user: &User) -> Vec<std::path::PathBuf> {
    files_below(&user.home).into_iter().filter(|path| path.extension().is_some_and(|end| end == "jsonl")).collect()
}

fn entries(user: &User) -> Vec<Value> {
    let lines: String = days(user).iter().map(|day| fs::read_to_string(day).unwrap()).collect();
    lines.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

fn statusline(user: &User) -> String {
    text(&user.diet(&["statusline", "--session", "session"]).stdout)
}

#[test]
fn a_saving_is_counted_against_what_the_client_would_have_delivered() {
    let user = User::in_session();
    let commands = [PASSING.to_owned(), LONG.to_owned(), format!("{LONG}; exit 11")];
    let after = commands.map(|command| user.call("bash", &command).text.trim_end().chars().count());
    user.call("bash", "echo small");
    user.filter("./check", 1, long_output());

    let [passing, success, failure] = &entries(&user)[..] else { panic!("{:?}", entries(&user)) };
    let (names, raw) = (["status", "raw", "before", "after", "end_rescued"], long_output().trim_end().len());
    assert_eq!(fields(success, &names), json!([0, raw, 2_200, after[1], false]));
    assert_eq!(fields(failure, &names), json!([11, raw, 10_000, after[2], true]));
    assert_eq!(fields(passing, &["before", "after"]), json!([passing["raw"], after[0]]));
    assert_eq!(
        fields(failure, &["v", "session", "project", "recogniser"]),
        json!([1, "session", user.project, "fold"])
    );
}

#[test]
fn arguments_are_not_stored_and_the_files_are_private() {
    let user = User::in_session();
    user.call("bash", &format!("git() {{ {LONG}; }}; git fetch -H 'Authorization: Bearer hunter2hunter2'"));
    assert_eq!(entries(&user).len(), 1);
    for path in files_below(&user.data().join("gain")) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
        assert!(!fs::read_to_string(&path).unwrap_or_default().contains("hunter2"), "{path:?}");
    }
}

#[test]
fn a_small_call_that_opens_the_log_or_repeats_the_command_raw_is_a_return_trip() {
    // An EXIT trap of the command's own sends it through the relay.
    for (shell, start) in shells().iter().flat_map(|shell| [(shell, ""), (shell, "trap : EXIT; ")]) {
        let user = User::in_session();
        user.write("project/check", LONG);
        let log = named_log(&user.call(shell, &format!("{start}bash check")).text);
        user.call(shell, &format!("{start}grep error {}", quote(log.to_str().unwrap())));
        user.call(shell, &format!("{start}bash check | tail -1 # bash-diet:raw"));
        user.call(shell, &format!("{start}echo other # bash-diet:raw"));

        let [_, opened, repeated] = &entries(&user)[..] else { panic!("{shell} {start}: {:?}", entries(&user)) };
        let names = ["kind", "via", "recogniser", "read_back"];
        assert_eq!(fields(opened, &names), json!(["return_trip", "shell", "fold", "error: disk 7 is gone".len()]));
        assert_eq!(repeated["via"], "raw");
        assert!(statusline(&user).ends_with("characters added, after 2 return trips\n"), "{}", statusline(&user));
    }
}

#[test]
fn the_wrapper_counts_all_that_it_printed() {
    for window in [&[][..], &["--tail-lines", "3"]] {
        let user = User::new();
        let printed = user.diet(&[&["run"], window, &["--", "bash", "-c", LONG]].concat());
        let after = entries(&user)[0]["after"].as_u64().unwrap() as usize;
        assert!(after.abs_diff(printed.stdout.len() + printed.stderr.len()) <= 3, "{after} for {printed:?}");
    }
}

#[test]
fn a_read_that_the_mod_reports_is_counted_once() {
    let user = User::in_session();
    let log = named_log(&user.call("bash", LONG).text);
    for path in [log.to_str().unwrap(), log.to_str().unwrap(), "/src/bash-diet/server.log"] {
        let args = ["opened", "--session=session", "--tool=Read", "--chars=70", "--call", path, path];
        assert!(user.diet(&args).status.success());
    }
    let [_, trip] = &entries(&user)[..] else { panic!("{:?}", entries(&user)) };
    assert_eq!(fields(trip, &["via", "read_back", "recogniser"]), json!(["read", 70, "fold"]));
}

#[test]
fn calls_that_cannot_write_the_ledger_arrive_later() {
    let user = User::in_session();
    user.write("home/.claude/bash-diet/gain", "in the way, even of root");
    let log = named_log(&user.call("bash", LONG).text);
    user.call("bash", &format!("tail -1 {}", quote(log.to_str().unwrap())));
    fs::remove_file(user.data().join("gain")).unwrap();

    assert!(statusline(&user).contains("after 1 return trip"));
    statusline(&user);
    let kinds: Vec<Value> = entries(&user).iter().map(|entry| fields(entry, &["kind", "recogniser"])).collect();
    assert_eq!(kinds, [json!(["result", "fold"]), json!(["return_trip", "fold"])]);
}

#[test]
fn parallel_calls_and_a_torn_line_cost_no_other_entry() {
    let user = User::in_session();
    user.call("bash", PASSING);
    let day = &days(&user)[0];
    fs::write(day, fs::read_to_string(day).unwrap() + "{\"v\":1,\"ti").unwrap();
    let running: Vec<_> = (0..20).map(|_| user.start("bash", PASSING, &[])).collect();
    running.into_iter().for_each(|call| drop(call.wait()));

    let figure = statusline(&user);
    let saved = |entry: &Value| entry["before"].as_f64().unwrap() - entry["after"].as_f64().unwrap();
    assert_eq!(entries(&user).len(), 21);
    assert_eq!(
        figure,
        format!("bash-diet: {:.0}k characters saved\n", entries(&user).iter().map(saved).sum::<f64>() / 1e3)
    );
}

#[test]
fn the_status_line_takes_its_session_from_the_clients_json() {
    let user = User::in_session();
    user.call("bash", PASSING);
    let line = |input: &str| text(&with_input(user.command(BINARY).arg("statusline"), input.as_bytes()).stdout);
    assert!(line(r#"{"session_id": "session", "model": {}}"#).ends_with("characters saved\n"));
    assert_eq!(line(r#"{"session_id": "another"}"#), "");
    assert_eq!(line(""), statusline(&user));
}

#[test]
fn doctors_trial_is_no_saving() {
    let user = User::new();
    assert!(user.diet(&["install"]).status.success());
    user.diet(&["doctor"]);
    assert_eq!(entries(&user), Vec::<Value>::new());
}
