//! Gradle's test task, and what Gradle says around it.

use crate::formats::test_run::dialect::{Dialect, Role, indented};
use crate::recognisers::Recogniser;

pub const GRADLE_TEST: Recogniser = Recogniser {
    name: "gradle-test",
    reads: "gradle test",
    cues: &[" tests completed, ", "\n> Task :"],
    programs: &[],
    read: |page| DIALECT.read(page),
};

const DIALECT: Dialect = Dialect {
    lines: &[
        // A remark on a test task says that its tests did not run.
        (Role::Notice, &["^> Task :* FAILED", "^> Task *:test *", "^> Task :*Test *"]),
        (Role::Heading, &["^> Task :*"]),
        (Role::Passed, &["^{* > *} PASSED"]),
        (Role::Skipped, &["^{* > *} SKIPPED"]),
        (Role::Started, &["^{* > *} STARTED"]),
        (Role::Printed, &["^{*} STANDARD_OUT", "^{*} STANDARD_ERROR"]),
        (Role::Title, &["^{* > *} FAILED"]),
        (Role::Verdict, &["^# test* completed, *", "^BUILD SUCCESSFUL in *", "^BUILD FAILED in *"]),
        (
            Role::Chatter,
            &[
                "^To honour the JVM settings *",
                "^Daemon will be stopped *",
                "^Starting a Gradle Daemon*",
                "^* Try:",
                "^> Run with --*",
                "^> Get more help at *",
                "^FAILURE: Build failed with an exception.",
                "^Consider enabling configuration cache *",
                "^You can use '--warning-mode all' *",
                "^For more on this, please refer to *",
            ],
        ),
    ],
    asides: &["... # more"],
    extent: indented,
    ..Dialect::PLAIN
};
