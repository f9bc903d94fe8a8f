//! PHPUnit and ParaTest, and the Collision printer that Pest and Laravel's `artisan test` use.

use std::ops::Range;

use crate::formats::test_run::dialect::{Dialect, Extent, Role, below, below_while, indented};
use crate::page::{Fate, Page};
use crate::recognisers::Recogniser;
use crate::text::scan::{is_blank, starts_with_any};

pub const PHPUNIT: Recogniser = Recogniser {
    name: "phpunit",
    reads: "phpunit, paratest",
    cues: &[" by Sebastian Bergmann", ", Assertions: ", "\nOK ("],
    programs: &[],
    read,
};

pub const PEST: Recogniser = Recogniser {
    name: "pest",
    reads: "pest, artisan test",
    cues: &[" assertions)\n", "\n   PASS  Tests\\", "\n   FAILED  Tests\\"],
    programs: &["pest", "artisan test"],
    read: |page| COLLISION.read(page),
};

const CLASSIC: Dialect = Dialect {
    lines: &[
        (Role::Passed, &["^ ✔ *"]),
        (Role::Skipped, &["^ ↩ *"]),
        (Role::Start, &["^*PHPUnit #* by Sebastian Bergmann *"]),
        (Role::Title, &["^#) {*}", "^ ✘ {*}"]),
        (Role::Verdict, &["^Tests: #, Assertions: *", "^OK (# test*)"]),
        (
            Role::Notice,
            &["^There w* # *:", "^# test* triggered # *:", "^FAILURES!", "^ERRORS!", "^WARNINGS!", "^OK, but *"],
        ),
        (Role::Heading, &["^Summary of non-successful tests:"]),
        (
            Role::Chatter,
            &["^--", "^Runtime: *PHP *", "^Configuration: *.xml*", "^Processes: *#", "^Time: *, Memory: *"],
        ),
    ],
    asides: &["│"],
    extent,
    ..Dialect::PLAIN
};

const COLLISION: Dialect = Dialect {
    lines: &[
        (Role::Passed, &["^  ✓ *"]),
        (Role::AllPassed, &["^   PASS  *"]),
        (Role::File, &["^   FAIL  {*}"]),
        (Role::Failed, &["^  ⨯ {*} #s", "^  ⨯ {*}"]),
        (Role::Title, &["^   FAILED  {*}"]),
        (Role::Verdict, &["^  Tests:  *", "^  Duration: *"]),
    ],
    asides: &["+# vendor frames"],
    extent: |page, title, _| below_while(page, title, |line| !starts_with_any(line, &["   FAILED  ", "  Tests:  "])),
    ..Dialect::PLAIN
};

fn read(page: &Page) {
    CLASSIC.read(page);
    // TestDox names a class above its tests.
    for (index, _) in page.open().filter(|(index, line)| !is_blank(line) && *index > 0 && is_blank(page.above(*index)))
    {
        let mut tests = (index + 1..page.len()).take_while(|at| !is_blank(page.line(*at))).peekable();
        if tests.peek().is_some() && tests.all(|at| page.line(at).starts_with(" ✔ ") && page.fate(at) == Fate::Noise)
        {
            page.noise(index);
        }
    }
}

fn extent(page: &Page, title: usize, room: Range<usize>) -> Extent {
    let is_testdox = page.line(title).starts_with(' ');
    if is_testdox { indented(page, title, room) } else { below(page, title, room) }
}
