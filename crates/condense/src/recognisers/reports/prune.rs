//! Takes the needless out of a JSON report, and writes it with one finding to a line.

use std::ops::Range;

use serde_json::Value;

use crate::formats::trace::{self, Origin};
use crate::page::{Page, Rank};

pub struct Report {
    /// JSON pointers that are all present in a report of this kind.
    pub marks: &'static [&'static str],
    /// Keys that go at any depth.
    pub needless: &'static [&'static str],
    /// What to call the entries of a list that go, and how to tell one.
    pub passed: (&'static str, fn(&Value) -> bool),
    /// Whether an object's key says again what its other keys do.
    pub repeats: fn(&Value, &str) -> bool,
    /// Keys that stay even when they are zero or false.
    pub verdict: &'static [&'static str],
}

/// Keys that hold a failure's text, which gets a line of its own so that it can be cut before the name is.
const FAILURE_KEYS: &[&str] = &["failureMessages", "exception"];

struct Pruner<'a> {
    report: &'a Report,
    cwd: Option<&'a str>,
    passed: usize,
}

pub fn say(page: &Page, lines: Range<usize>, report: &Report, mut document: Value) {
    let mut pruner = Pruner { report, cwd: page.cwd, passed: 0 };
    pruner.prune(&mut document);
    let mut text = String::new();
    write(&document, &mut text);
    for line in text.lines() {
        let is_failure = FAILURE_KEYS.iter().any(|key| line.trim_start_matches('"').starts_with(key));
        page.insert(lines.start, line, if is_failure { Rank::Cause } else { Rank::Name });
    }
    if pruner.passed > 0 {
        page.note(lines.start, format!("{} left out: {}", report.passed.0, pruner.passed));
    }
    page.noise_all(lines);
}

impl Pruner<'_> {
    fn prune(&mut self, value: &mut Value) {
        let report = self.report;
        let keys = value.as_object().into_iter().flat_map(|object| object.keys());
        let repeated: Vec<String> = keys.filter(|key| (report.repeats)(value, key)).cloned().collect();
        match value {
            Value::Object(object) => object.retain(|key, value| {
                if report.needless.contains(&key.as_str()) || repeated.contains(key) {
                    return false;
                }
                self.prune(value);
                report.verdict.contains(&key.as_str()) || !is_nothing(value)
            }),
            Value::Array(items) => {
                let before = items.len();
                items.retain(|item| !(report.passed.1)(item));
                self.passed += before - items.len();
                self.thin(items, Value::as_str);
                items.iter_mut().for_each(|item| self.prune(item));
            }
            Value::String(text) if text.contains('\n') => {
                let mut lines: Vec<&str> = text.split('\n').collect();
                self.thin(&mut lines, |line| Some(*line).filter(|line| line.trim_start().starts_with("at ")));
                *text = lines.join("\n");
            }
            _ => {}
        }
    }

    /// Takes the frames that do not matter out of a list of lines.
    fn thin<T>(&self, lines: &mut Vec<T>, text: impl Fn(&T) -> Option<&str>) {
        let origins: Vec<Option<Origin>> =
            lines.iter().map(|line| trace::origin(text(line)?, self.cwd, true)).collect();
        let mut chosen = trace::choose(&origins.iter().flatten().copied().collect::<Vec<_>>()).into_iter();
        let mut origins = origins.iter();
        lines.retain(|_| origins.next().is_some_and(Option::is_none) || chosen.next() == Some(true));
    }
}

fn is_nothing(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_u64() == Some(0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(object) => object.is_empty(),
    }
}

fn write(value: &Value, out: &mut String) {
    match value {
        Value::Array(items) if items.iter().any(Value::is_object) => {
            for (count, item) in items.iter().enumerate() {
                out.push_str(if count == 0 { "[\n" } else { ",\n" });
                write(item, out);
            }
            out.push(']');
        }
        Value::Object(object) if !object.is_empty() => {
            let mut fields: Vec<_> =
                object.iter().map(|field| (FAILURE_KEYS.contains(&field.0.as_str()), field)).collect();
            // A name reads best above its failure or its list.
            fields.sort_by_key(|(is_failure, (_, value))| *is_failure || value[0].is_object());
            for (count, (is_failure, (key, value))) in fields.into_iter().enumerate() {
                let newline = if is_failure { "\n" } else { "" };
                out.extend([if count == 0 { "{" } else { "," }, newline, &Value::from(key.as_str()).to_string(), ":"]);
                write(value, out);
            }
            out.push('}');
        }
        _ => out.push_str(&value.to_string()),
    }
}
