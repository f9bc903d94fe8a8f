//! Minitest, also as rake and Rails run it.

use crate::formats::test_run::dialect::{Dialect, Role};
use crate::recognisers::Recogniser;

pub const MINITEST: Recogniser = Recogniser {
    name: "minitest",
    reads: "minitest, rake test, rails test",
    cues: &["\n# Running:\n", " assertions, ", " s = .\n"],
    programs: &[],
    read: |page| DIALECT.read(page),
};

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Passed, &["^*#test* = # s = ."]),
        (Role::Skipped, &["^*#test* = # s = S"]),
        (Role::Failed, &["^{*#test*} = # s = F", "^{*#test*} = # s = E"]),
        (Role::Title, &["^{*#test*}:"]),
        (Role::Verdict, &["^# runs, # assertions, *", "^# tests, # assertions, *"]),
        (Role::Notice, &["#) Skipped:", "^Skipped:"]),
        (
            Role::Chatter,
            &["#) Failure:", "#) Error:", "^Failure:", "^Error:", "^bin/rails test *:#", "^rails test *:#"],
        ),
        (
            Role::Progress,
            &[
                "^# Running:",
                "^Finished in #s, *",
                "^Running # tests in *",
                "^Tasks: TOP => *",
                "^(See full trace by running task with --trace)",
            ],
        ),
    ],
    short_name: |name| name.split_once(" [").map_or(name, |(name, _place)| name),
    ..Dialect::PLAIN
};
