//! sbt running ScalaTest.

use crate::formats::test_run::dialect::{Dialect, Role, below_while};
use crate::recognisers::Recogniser;

pub const SBT_TEST: Recogniser = Recogniser {
    name: "sbt-test",
    reads: "sbt test",
    cues: &["\n[info] Tests: succeeded ", "\n[info] - "],
    programs: &["sbt"],
    read: |page| DIALECT.read(page),
};

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Title, &[r"[info] - {*} \*\*\* FAILED \*\*\**"]),
        (Role::Skipped, &["[info] - * !!! IGNORED !!!*", "[info] - * !!! CANCELED !!!*", "[info] - * (pending)*"]),
        (Role::Passed, &["[info] - *"]),
        (Role::Verdict, &["[info] Tests: succeeded *", "[info] Passed: Total *", "[error] Failed: Total *"]),
        (Role::Heading, &["[info] *Spec:", "[info] *Suite:", "[info] *Test:"]),
        (
            Role::Progress,
            &[
                "[info] Run completed in *",
                "[info] Total number of tests run: #",
                "[info] Suites: completed #, aborted 0",
            ],
        ),
        (
            Role::Chatter,
            &[
                "[info] welcome to sbt *",
                "[info] loading project definition *",
                "[info] loading settings for *",
                "[info] loading global plugins *",
                "[info] set current project to *",
                "[info] compiling # * to *",
                "[info] done compiling",
            ],
        ),
    ],
    signs: &["[info] welcome to sbt *", "[info] *Spec:", "[info] *Suite:", "[info] *Test:"],
    asides: &["[info]   ..."],
    extent: |page, title, _| below_while(page, title, |line| line.starts_with("[info]   ")),
    ..Dialect::PLAIN
};
