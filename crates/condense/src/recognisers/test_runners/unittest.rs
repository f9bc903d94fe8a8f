//! Python's unittest, also as Django runs it.

use crate::formats::test_run::dialect::{Dialect, Role, below_while};
use crate::page::{Fate, Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{fits, fits_any};

pub const UNITTEST: Recogniser = Recogniser {
    name: "unittest",
    reads: "python -m unittest, Django's test command",
    cues: &[") ... ok\n", "-----\nRan ", "=====\nFAIL: ", "=====\nERROR: "],
    programs: &["unittest"],
    read,
};

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Passed, &["^* ... ok", "^* ... expected failure"]),
        (Role::Skipped, &["^* ... skipped *"]),
        (Role::Failed, &["{*} ... FAIL", "{*} ... ERROR"]),
        (Role::Title, &["^FAIL: {* (*.*)*}", "^ERROR: {* (*.*)*}"]),
        (Role::Verdict, &["^Ran # test* in #s"]),
        (Role::Notice, &["^FAILED (*=#)"]),
        (
            Role::Progress,
            &["^Found # test(s).", "^*ing test database for alias *", "^System check identified no issues *"],
        ),
    ],
    signs: &["test* (*.*) ... *", "FAIL: test* (*.*)*", "ERROR: test* (*.*)*"],
    asides: &["Traceback (most recent call last):"],
    // A message can look like anything, so a report ends only at the next one's rule or at the verdict.
    extent: |page, title, _| below_while(page, title, |line| !fits_any(line, &["==========*", "Ran # test* in #s"])),
    ..Dialect::PLAIN
};

fn read(page: &Page) {
    // A test with a docstring has its name on one line, and the docstring and result on the next. Any other line that
    // ends like a result holds what a test printed.
    let is_printed = |index: &usize| {
        let line = page.line(*index);
        !fits_any(line, &["* (*) ... ok", "Doctest: *"]) && !fits(page.above(*index), "* (*.*)")
            || line.matches(" ... ").count() > 1
    };
    page.keep_all(page.find(|line| line.ends_with(" ... ok")).into_iter().filter(is_printed), Rank::Unknown);
    DIALECT.read(page);
    for (index, line) in page.open() {
        let result_is_gone = page.line(index + 1).ends_with(" ... ok") && page.fate(index + 1) == Fate::Noise;
        if result_is_gone && fits(line, "test* (*.*)") {
            page.noise(index);
        }
    }
}
