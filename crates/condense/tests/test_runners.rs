//! What holds for test runners beyond their fixtures: runs in company, in bulk, and of runners that we never saw.

mod support;

use serde_json::Value;
use support::{LOG, cases, numbered, result};

const JEST_VERDICT: &str = "Test Suites: 1 failed, 1 total\nTests:       1 failed, 40 passed, 41 total\n";

fn jest_run(failures: &str) -> String {
    format!("FAIL cart.test.js\n{}\n{failures}\n{JEST_VERDICT}", numbered(40, |n| format!("  ✓ adds item {n} (2 ms)")))
}

fn bun_file(name: &str, printed_lines: usize) -> String {
    format!("\n{name}.test.ts:\n{}", numbered(printed_lines, |n| format!("{name} handled request number {n}")))
}

fn bun_run(files: &str, failures: usize) -> String {
    format!("bun test v1.2.0 (0a1b2c3d)\n{files}\n 90 pass\n {failures} fail\nRan 90 tests across 9 files. [1.00s]\n")
}

#[test]
fn another_tool_keeps_its_ticks() {
    let steps = numbered(6, |n| format!("  ✓ built bundle {n}"));
    let short = result("make check", 1, format!("{}{steps}", jest_run("")));
    assert!(short.contains(&steps) && !short.contains("adds item"), "{short}");

    let vitest =
        format!(" RUN  v3.0.0 /app\n{} Test Files  40 passed (40)\n", numbered(40, |n| format!(" ✓ case{n}.test.ts")));
    let short = result("make check", 0, format!("{steps}{vitest}"));
    assert!(short.contains(&steps) && !short.contains("case7"), "{short}");
}

#[test]
fn a_run_quoted_in_a_failure_stays_whole() {
    let short = result(
        "jest",
        1,
        jest_run("  ● prints a report\n\n    Received:\n      ✓ inner test\n      PASS inner.test.js\n"),
    );
    assert!(short.contains("✓ inner test") && short.contains("PASS inner.test.js"), "{short}");
}

#[test]
fn runs_in_a_row_each_keep_their_failures() {
    let run = jest_run("  ● saves a draft\n\n    no database is listening on port 5433\n");
    let short = result("jest; git stash -q; jest", 1, run.repeat(2));
    assert_eq!(short.matches("● saves a draft\n    no database").count(), 2, "{short}");
}

#[test]
fn a_thread_dump_keeps_every_frame() {
    let thread = |n| {
        format!("\"pool-{n}\"\n   java.lang.Thread.State: WAITING\n\tat jdk.internal.misc.Unsafe.park(Native Method)")
    };
    assert_eq!(result("jstack 41", 0, numbered(12, thread)).matches("Unsafe.park").count(), 12);
}

#[test]
fn white_space_in_values_stays() {
    let message =
        "    - total \n    + total\n    Received: \"first\n\n    last\"\n\n    > 5 |   expect(x).toBe('a  b');\n";
    let short = result("jest", 1, jest_run(&format!("  ● pads\n\n{message}")));
    assert!(short.contains("- total \n") && short.contains("first\n\n") && short.contains("'a  b'"), "{short}");
}

#[test]
fn failures_that_differ_in_a_value_are_not_merged() {
    let failure = |n| format!("  ● case {n}\n\n    The total of the invoice is wrong\n    Received: {}\n", 700 + n);
    let short = result("jest", 1, jest_run(&numbered(5, failure)));
    assert!(
        (1..=5).all(|n| short.contains(&format!("Received: {}", 700 + n))) && !short.contains("same error"),
        "{short}"
    );
}

#[test]
fn each_file_that_cannot_load_is_named() {
    let failure = |n| {
        format!(
            "FAIL part{n}.test.js\n  ● Test suite failed to run\n\n    Cannot find module 'mailer' from 'setup.js'\n"
        )
    };
    let short = result("jest", 1, numbered(12, failure) + JEST_VERDICT);
    assert!((1..=12).all(|n| short.contains(&format!("part{n}.test.js"))), "{short}");
    assert_eq!(short.matches("Cannot find module").count(), 1, "{short}");
}

#[test]
fn hundreds_of_long_names_with_one_error_all_fit() {
    let failure = |n| {
        format!(
            "  {n}) [chromium] › tests/checkout/payment.spec.ts:{n}:3 › Paying by card › accepts card {n}.\n\n    \
             Error: page.goto: net::ERR_CONNECTION_REFUSED\n        at /app/tests/checkout/payment.spec.ts:{n}:9\n"
        )
    };
    let short = result("npx playwright test", 1, numbered(300, failure) + "  300 failed\n");
    assert!((1..=300).all(|n| short.contains(&format!("accepts card {n}."))), "{short}");
    assert!(short.matches("ERR_CONNECTION_REFUSED").count() == 1 && short.contains("300 failed"), "{short}");
}

#[test]
fn titles_that_share_a_report_stay_with_it() {
    let report = |names: &[&str], error: &str| {
        let titles: String = names.iter().map(|name| format!(" FAIL  a.test.ts > {name}\n")).collect();
        format!("{titles}Error: {error} refused the connection twice\n\n⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯[1/5]⎯\n\n")
    };
    let reports = [report(&["one"], "redis"), report(&["two", "three"], "redis"), report(&["four"], "the queue")];
    let short = result("vitest run", 1, reports.concat() + " Test Files  1 failed (1)\n");
    assert!(short.contains("two\nFAIL a.test.ts > three\nError: redis"), "{short}");
}

#[test]
fn a_failure_whose_report_was_cut_off_keeps_its_name() {
    let mentions = "  ✕ saves (1 ms)\n  ✕ loads (1 ms)\n\n  ● draft › saves\n\n    no database\n";
    let short = result("jest | head -50", 0, jest_run(mentions).replace(JEST_VERDICT, ""));
    assert!(short.contains("✕ loads") && short.contains("[39 lines like the next left out]"), "{short}");
}

#[test]
fn a_loud_suite_keeps_the_first_lines_of_each_file_and_counts_the_rest() {
    let failing = bun_file("invoice", 30) + "error: no database\n(fail) saves [1.00ms]\n";
    let files =
        [bun_file("cart", 60), bun_file("debugged", 1), failing, bun_file("mail", 60) + "DEBUG got 7\n"].concat();
    let short = result("bun test", 1, bun_run(&files, 1));
    assert!(short.contains("debugged handled request number 1") && short.contains("invoice handled request number 30"));
    assert!(short.contains("lines printed by mail.test.ts left out]\nDEBUG got 7"), "{short}");
    let shown = short.matches("cart handled").count();
    assert!(shown > 0 && short.contains(&format!("[{} more lines printed by cart.test.ts left out]", 60 - shown)));
}

#[test]
fn printed_output_stays_when_it_may_be_the_point() {
    let loud = [bun_file("cart", 30), bun_file("invoice", 30), bun_file("mail", 30)].concat();
    let one_file = bun_run(&bun_file("cart", 90), 0);
    let failure_not_found = bun_run(&loud, 1);
    let killed = format!("bun test v1.2.0 (0a1b2c3d)\n{loud}");
    for output in [one_file, failure_not_found, killed] {
        let short = result("bun test", 1, &output);
        assert!(output.lines().filter(|line| line.contains("handled")).all(|line| short.contains(line)), "{short}");
    }
}

#[test]
fn a_runner_known_only_by_name_loses_its_ticks_only_if_it_counts_them() {
    let ticks = numbered(40, |n| format!("[PASS] checks rule {n}")) + "[FAIL] checks the last rule: got 7\n";
    let short = result("npx jasmine", 1, format!("{ticks}40 passed, 1 failed\n"));
    assert_eq!(short, format!("[FAIL] checks the last rule: got 7\n40 passed, 1 failed\n[full output: {LOG}]\n"));
    for ending in ["done\n", "3 passed\n"] {
        assert_eq!(result("npx jasmine", 1, format!("{ticks}{ending}")), format!("{ticks}{ending}"));
    }
}

#[test]
fn a_trace_outside_a_test_keeps_the_users_frames_and_the_place_that_raised() {
    let library = numbered(20, |n| format!("    at step{n} (/app/node_modules/router/index.js:{n}:1)"));
    let short = result("node app.js", 1, format!("TypeError: bad route\n{library}    at main (/app/app.js:7:3)\n"));
    assert!(short.contains("step1 ") && short.contains("app.js:7:3") && !short.contains("step2"), "{short}");
}

#[test]
fn json_reports_stay_json() {
    let reports: Vec<_> = cases().into_iter().filter(|case| case.name.ends_with("/json-report")).collect();
    for case in &reports {
        let short = case.result_for(&case.output);
        let is_note = |line: &&str| line.starts_with('[') && line.len() > 1;
        let json: String =
            short.lines().skip_while(|line| !line.starts_with(['{', '['])).filter(|line| !is_note(line)).collect();
        let values: Result<Vec<Value>, _> = serde_json::Deserializer::from_str(&json).into_iter().collect();
        assert!(values.is_ok_and(|values| !values.is_empty()), "{}: {short}", case.name);
    }
}

#[test]
fn a_report_that_jq_shaped_keeps_every_key() {
    let test = |n| format!(r#"{{"status":"passed","title":"case {n}"}},"#);
    let tests = numbered(30, test).replace('\n', "");
    let report = format!(r#"{{"numTotalTests":31,"testResults":[{tests}{{"status":"failed"}}]}}"#);
    assert!(!result("jest --json", 1, &report).contains("case 7"));
    assert!(result("jest --json | jq -c .", 0, &report).contains("case 7"));
}

#[test]
fn a_todo_that_passes_is_named_and_leaves_no_heading_behind() {
    let passes = numbered(40, |n| format!("# Subtest: adds {n}\nok {n} - adds {n}"));
    let output = format!("TAP version 13\n{passes}# Subtest: some day\nok 41 - some day # TODO\n1..41\n# tests 41\n");
    let short = result("node --test", 0, output);
    assert!(short.contains("ok 41 - some day # TODO") && !short.contains("Subtest"), "{short}");
}
