//! Takes the needless out of a JSON report, and writes it with one finding to a line.

use std::ops::Range;

use serde_json::Value;

use crate::formats::{test_run, trace};
use crate::page::{Page, Rank};

pub struct Report {
    /// JSON pointers that are all present in a report of this kind.
    pub marks: &'static [&'static str],
    /// Keys that go, from the report and from the entries of its lists.
    pub needless: &'static [&'static str],
    /// What to call the entries of a list that go, and how to tell one.
    pub passed: (&'static str, fn(&Value) -> bool),
    /// Whether an object's key says again what its other keys do.
    pub repeats: fn(&Value, &str) -> bool,
    /// Options that ask for some of the needless keys, each with those keys.
    pub asked_by: &'static [(&'static str, &'static [&'static str])],
}

/// Keys that hold a failure's text, which gets a line of its own so that it can be cut before the name is.
const FAILURE_KEYS: &[&str] = &["failureMessages", "exception"];

/// These are in a report only because an option asked for them, and stay whole.
const EXTRAS: &[&str] = &["coverageMap", "profile", "meta", "stats"];

struct Pruner<'a> {
    report: &'a Report,
    /// The needless keys that the command asks for.
    asked: Vec<&'a str>,
    keeps_passes: bool,
    cwd: Option<&'a str>,
    passed: usize,
}

pub fn say(page: &Page, lines: Range<usize>, report: &Report, mut document: Value) {
    let is_given = |option| page.command.programs().any(|program| program.has_option(&[option]));
    let asked = report.asked_by.iter().filter(|(option, _)| is_given(option)).flat_map(|(_, keys)| *keys);
    let tests = document["numTotalTests"].as_u64().or(document["summary"]["example_count"].as_u64());
    let keeps_passes = tests.is_some_and(|count| test_run::keeps_names(page, count as usize));
    let mut pruner = Pruner { report, asked: asked.copied().collect(), keeps_passes, cwd: page.cwd, passed: 0 };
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
                if EXTRAS.contains(&key.as_str()) || self.asked.contains(&key.as_str()) {
                    return true;
                }
                let stays = !report.needless.contains(&key.as_str()) && !repeated.contains(key);
                if stays {
                    self.prune(value);
                }
                stays
            }),
            Value::Array(items) => {
                let before = items.len();
                let is_asked = |item: &Value| self.asked.iter().any(|key| item.get(key).is_some());
                items.retain(|item| self.keeps_passes || is_asked(item) || !(report.passed.1)(item));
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
        let sites: Vec<_> = lines.iter().map(|line| trace::site(text(line)?, self.cwd, true)).collect();
        let mut stays = trace::choose(&sites.iter().flatten().copied().collect::<Vec<_>>()).into_iter();
        let are_kept: Vec<bool> = sites.iter().map(|site| site.is_none() || stays.next() == Some(true)).collect();
        let mut are_kept = are_kept.into_iter();
        lines.retain(|_| are_kept.next() == Some(true));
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
