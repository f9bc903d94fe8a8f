//! The cap on listings, and the ways in which regrouping could mislead.

mod support;

use support::{names_log, numbered, result};

fn hits(files: usize, each: usize) -> String {
    (0..files)
        .map(|file| numbered(each, |n| format!("src/part{}/file{file}.rs:{n}:    let total = sum(items);", file % 4)))
        .collect()
}

#[test]
fn equal_hits_each_keep_their_number() {
    let short = result("grep -rn total src", 0, hits(2, 12));
    let rows = numbered(12, |n| format!("{n}:    let total = sum(items);"));
    assert_eq!(short, format!("src/part0/file0.rs\n{rows}src/part1/file1.rs\n{rows}"));
}

#[test]
fn every_hit_stays_unless_the_cap_saves_a_turn() {
    let short = result("grep -rn total src", 0, hits(20, 22));
    assert_eq!(short.matches("let total").count(), 440);
    assert!(!names_log(&short));
}

#[test]
fn hits_past_the_cap_are_counted_by_path() {
    for files in [40, 3_000] {
        let short = result("grep -rn total src", 0, hits(files, 30));
        let tally = short.lines().find(|line| line.starts_with("[of them")).unwrap();
        let counted: usize = tally.split([' ', ',', ']']).filter_map(|word| word.parse::<usize>().ok()).sum();
        assert_eq!(counted + short.matches("let total").count(), files * 30, "{tally}");
        assert!(short.len() <= 10_000 && names_log(&short));
        let after_gap = short.split_once("]\n[in src/]\n").unwrap().1.lines().next().unwrap();
        assert!(after_gap.ends_with(".rs"), "rows after a gap need their heading again: {after_gap}");
    }
}

#[test]
fn an_error_among_capped_paths_stays() {
    let denied = "find: './vault': Permission denied";
    let output =
        numbered(
            5_000,
            |n| if n == 2_500 { denied.to_owned() } else { format!("./data/day{}/reading{n}.csv", n / 100) },
        );
    let short = result("find . -name '*.csv'", 1, output);
    assert!(short.contains(denied) && short.len() <= 10_000 && short.contains("reading5000.csv"), "{short}");
}

#[test]
fn an_empty_cell_still_shows() {
    let rows = numbered(12, |n| format!("worker-{n:<12}{:<20}Up {n} days", if n == 2 { "" } else { "8080/tcp" }));
    let short = result("docker ps", 0, format!("{:<19}{:<20}STATUS\n{rows}", "NAME", "PORTS"));
    assert!(
        short.starts_with("NAME\tPORTS\tSTATUS\nworker-1\t8080/tcp\tUp 1 days\nworker-2\t\tUp 2 days\n"),
        "{short}"
    );
}

#[test]
fn a_table_ends_where_the_next_commands_starts() {
    let pods = numbered(16, |n| format!("api-6cd96b64bb-{n:<12}0/1          Pending"));
    let claims = numbered(6, |n| format!("data-{n:<24}{:<16}{n}Gi", ""));
    let first = format!("{:<27}READY        STATUS\n{pods}", "NAME");
    let short = result(
        "kubectl get pods; kubectl get pvc",
        0,
        format!("{first}{:<29}{:<16}CAPACITY\n{claims}", "NAME", "VOLUME"),
    );
    assert!(short.contains("-16\t0/1\tPending\nNAME\tVOLUME\tCAPACITY\ndata-1\t\t1Gi\n"), "{short}");
    let other = "a-claim-with-a-rather-long-name            Bound\n";
    assert!(
        result("kubectl get pods; kubectl get pvc", 0, first + other).ends_with(&format!("-16\t0/1\tPending\n{other}"))
    );
}

#[test]
fn a_name_of_two_words_is_one_column() {
    let rows = numbered(20, |n| format!("{:<20}{:<16}BackOff", format!("{n}s"), "Warning"));
    let short = result("kubectl get events", 0, format!("{:<20}{:<16}REASON\n{rows}", "LAST SEEN", "TYPE"));
    assert!(short.starts_with("LAST SEEN\tTYPE\tREASON\n1s\tWarning\tBackOff\n"), "{short}");
}

#[test]
fn a_description_keeps_empty_cells_and_the_spaces_of_a_script() {
    let script = "    Command:\n      printf 'a:   %s    b'\n";
    let fields = numbered(20, |n| format!("Field{n}:{:<20}value", ""));
    let conditions =
        "Conditions:\n  Type    Reason   Message\n  ----    ------   -------\n  Ready            it is down\n";
    let output = format!("Name:         web\nAnnotations:  <none>\n{fields}{script}{conditions}");
    let short = result("kubectl describe pod web", 0, output);
    assert!(
        short.ends_with(&format!("{script}Conditions:\n  Type\tReason\tMessage\n  Ready\t\tit is down\n")),
        "{short}"
    );
}

#[test]
fn json_loses_only_its_indentation() {
    let items: Vec<_> = (0..80)
        .map(|n| serde_json::json!({"id": n, "note": "two  spaces, \"quoted\"\\", "tags": [], "rate": 1.5e300}))
        .collect();
    let document = serde_json::json!({"items": items, "next": null});
    let short = result("aws dynamodb scan", 0, serde_json::to_string_pretty(&document).unwrap());
    assert_eq!(serde_json::from_str::<serde_json::Value>(&short).unwrap(), document);
    assert!(!short.contains("\n "));
}

#[test]
fn a_lock_file_stays_when_it_is_asked_for_or_cut_short() {
    let diff = |announced| {
        format!(
            "diff --git a/Cargo.lock b/Cargo.lock\n--- a/Cargo.lock\n+++ b/Cargo.lock\n@@ -1,0 +1,{announced} @@\n{}",
            numbered(60, |n| format!("+version = \"{n}\""))
        )
    };
    assert!(result("git diff", 0, diff(60)).contains("+60 -0]"));
    assert!(result("git diff Cargo.lock", 0, diff(60)).contains("+version = \"30\""));
    assert!(
        result("git diff | head -64; ./next", 0, diff(90) + "+the next command's line\n")
            .contains("+the next command's line")
    );
}

#[test]
fn a_diff_over_the_limit_names_every_file() {
    let file = |n| {
        format!(
            "diff --git a/f{n}.rs b/f{n}.rs\n@@ -0,0 +1,99 @@\n{}",
            numbered(99, |line| format!("+let value{line} = {n};"))
        )
    };
    let short = result("git diff", 0, (0..60).map(file).collect::<String>());
    assert!((0..60).all(|n| short.contains(&format!("diff --git f{n}.rs\n"))) && short.len() <= 30_000, "{short}");
}
