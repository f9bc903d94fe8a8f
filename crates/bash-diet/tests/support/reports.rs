//! Running reports, and a ledger for them to read.

use std::fs;
use std::io::Write;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{User, text};

impl User {
    /// A report as text, which must fit 80 columns and, in a pipe, have no colour.
    pub fn report(&self, args: &[&str]) -> String {
        let output = self.diet(args);
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        let report = text(&output.stdout);
        let fits = |line: &str| line.chars().count() <= 80 && !line.contains(char::is_control);
        assert!(report.lines().all(fits), "{report}");
        report.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn json(&self, args: &[&str]) -> Value {
        let output = self.diet(&[args, &["--json"]].concat());
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
    }

    /// Appends a line in version 1 of the ledger's format, which every later release must still read.
    pub fn enter(&self, time: Timestamp, fields: Value) {
        let mut entry = json!({
            "v": 1, "time": time, "session": "session", "project": self.project, "recogniser": "fold", "command": "make",
        });
        entry.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let day = self.data().join(format!("gain/{}.jsonl", time.strftime("%F")));
        fs::create_dir_all(day.parent().unwrap()).unwrap();
        writeln!(fs::File::options().append(true).create(true).open(day).unwrap(), "{entry}").unwrap();
    }
}

pub fn result(raw: u64, before: u64, after: u64) -> Value {
    json!({ "kind": "result", "status": 0, "raw": raw, "before": before, "after": after })
}

pub fn trip(read_back: u64) -> Value {
    json!({ "kind": "return_trip", "via": "shell", "read_back": read_back })
}

pub fn with(mut entry: Value, key: &str, value: impl Into<Value>) -> Value {
    entry[key] = value.into();
    entry
}

pub fn fields(object: &Value, names: &[&str]) -> Value {
    names.iter().map(|name| object[name].clone()).collect()
}

/// What `cargo test` prints for 90 passing tests.
pub fn passing_tests() -> String {
    let tests: String = (1..=90).map(|case| format!("test parser::case_{case} ... ok\n")).collect();
    format!("running 90 tests\n{tests}\ntest result: ok. 90 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out")
}
