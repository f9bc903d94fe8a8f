//! What the model reads for each fixture is stored beside it as `result.txt`, so that a review shows it.
//! `scripts/snapshots` writes these files anew, and the docs' table of savings with them.

mod support;

use std::fs;
use std::path::{Path, PathBuf};

use support::{Case, cases, survives, updates};

/// Stands for a result that is the output itself.
const UNCHANGED: &str = "[the output, unchanged]\n";

#[test]
fn each_result_is_the_stored_one() {
    let mut stale = Vec::new();
    for case in cases() {
        let path = case.folder().join("result.txt");
        let result = case.condensed().map_or_else(|| UNCHANGED.to_owned(), |result| result.text);
        if fs::read_to_string(&path).is_ok_and(|stored| stored == result) {
            continue;
        }
        if updates() {
            fs::write(path, result).unwrap();
        } else {
            stale.push(case.name);
        }
    }
    assert!(stale.is_empty(), "run scripts/snapshots, and read the diff of:\n{}", stale.join("\n"));
}

fn doc(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(name)
}

fn has_every_case() -> bool {
    std::env::var("CASE").unwrap_or_default().is_empty()
}

/// Whether `shown` is `whole`, where a line of `⋮` stands for any lines.
fn is_excerpt(shown: &str, whole: &str) -> bool {
    let trimmed = |text: &str| text.lines().map(|line| format!("{}\n", line.trim_end())).collect::<String>();
    let (shown, whole) = (trimmed(shown), trimmed(whole));
    let (mut parts, mut rest) = (shown.split("⋮\n"), whole.as_str());
    let Some(after) = parts.next().and_then(|first| rest.strip_prefix(first)) else { return false };
    rest = after;
    parts.all(|part| rest.split_once(part).map(|(_, after)| rest = after).is_some())
        && (rest.is_empty() || shown.ends_with("⋮\n"))
}

/// An example is `<!-- fixture: NAME -->`, a block with the command and its output, and a block with the result.
#[test]
fn the_examples_in_the_docs_are_the_fixtures() {
    let (page, cases) = (fs::read_to_string(doc("tools.md")).unwrap(), cases());
    let examples: Vec<&str> = page.split("<!-- fixture: ").skip(1).collect();
    assert!(!examples.is_empty());
    for example in examples.into_iter().filter(|_| has_every_case()) {
        let (name, rest) = example.split_once(" -->").unwrap();
        let case = cases.iter().find(|case| case.name == name).unwrap_or_else(|| panic!("no fixture {name}"));
        let mut blocks = rest.split("```text\n").skip(1).map(|block| block.split("```").next().unwrap());
        let before = format!("$ {}\n{}", case.command, String::from_utf8_lossy(&case.output));
        assert!(is_excerpt(blocks.next().unwrap(), &before), "docs/tools.md: the output of {name}");
        assert!(
            is_excerpt(blocks.next().unwrap(), &case.result_for(&case.output)),
            "docs/tools.md: the result of {name}"
        );
    }
}

const FAMILIES: &[(&str, &str)] = &[
    ("test", "Tests"),
    ("build", "Builds"),
    ("lint", "Linters"),
    ("package", "Packages"),
    ("git", "git"),
    ("script", "Scripts"),
    ("search", "Searches"),
    ("listing", "Listings"),
    ("table", "Tables"),
    ("log", "A service's log"),
    ("read", "File reads"),
];
/// The saving of a shorter output does not count towards the mean.
const MIN_COUNTED_CHARS: usize = 1_500;

/// What Claude Code lets the model read of `text`, and whether that is only a preview.
fn delivered(text: &str, exit: i64) -> (String, bool) {
    let chars: Vec<char> = text.chars().take(30_000).collect();
    match exit {
        0 if text.len() > 30_000 => (chars[..2_000].iter().collect(), true),
        _ if exit == 0 || chars.len() <= 10_000 => (text.to_owned(), false),
        _ => (chars[..5_000].iter().chain(&chars[chars.len() - 5_000..]).collect(), false),
    }
}

fn row(title: &str, cases: &[&Case]) -> String {
    let (mut savings, mut facts, mut kept, mut kept_alone) = (Vec::new(), 0, 0, 0);
    for case in cases {
        let (before, is_preview) = delivered(&String::from_utf8_lossy(&case.output), case.exit);
        let after = case.result_for(&case.output);
        if !is_preview && before.chars().count() >= MIN_COUNTED_CHARS {
            savings.push(100.0 - 100.0 * after.chars().count() as f64 / before.chars().count() as f64);
        }
        facts += case.keep.len();
        kept += case.keep.iter().filter(|fact| survives(fact, &after)).count();
        kept_alone += case.keep.iter().filter(|fact| survives(fact, &before)).count();
    }
    let mean = savings.iter().sum::<f64>() / savings.len() as f64;
    let mean = if savings.is_empty() { "previewed".to_owned() } else { format!("{mean:.0}%") };
    format!("| {title} | {} | {mean} | {kept} of {facts} | {kept_alone} |\n", cases.len())
}

#[test]
fn the_table_of_savings_is_current() {
    if !has_every_case() {
        return;
    }
    let cases = cases();
    let corpus: Vec<&Case> = cases.iter().filter(|case| case.name.contains("/corpus-")).collect();
    let of_family =
        |family| corpus.iter().copied().filter(|case| case.family.as_deref() == Some(family)).collect::<Vec<_>>();
    let rows: String = FAMILIES.iter().map(|(family, title)| row(title, &of_family(*family))).collect();

    let page = fs::read_to_string(doc("savings.md")).unwrap();
    let (above, old_rows) = page.split_at(page.find("| Tests |").unwrap());
    let below = &old_rows[old_rows.find("\n\n").unwrap() + 1..];
    let current = [above, &rows, &row("All", &corpus), below].concat();
    if updates() {
        fs::write(doc("savings.md"), current).unwrap();
    } else {
        assert!(page == current, "run scripts/snapshots to bring docs/savings.md up to date");
    }
}
