//! Gradle's tasks, the tests that they run, and its closing report.

use std::collections::BTreeMap;

use crate::formats::test_run::dialect::{Dialect, Role, indented};
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{is_blank, starts_with_any};

pub const GRADLE_TEST: Recogniser = Recogniser {
    name: "gradle-test",
    reads: "gradle's tasks and tests",
    cues: &["\n> Task :", "\nBUILD SUCCESSFUL in ", "\nBUILD FAILED in "],
    programs: &["gradle", "gradlew"],
    read,
};

const TASK: &str = "> Task :";
/// What Gradle says after a task that it did not run.
const REMARKS: &[&str] = &["UP-TO-DATE", "FROM-CACHE", "NO-SOURCE", "SKIPPED"];
/// How Gradle's own lines start that can follow the last task.
const CLOSINGS: &[&str] = &["BUILD ", "FAILURE: ", "Deprecated Gradle features ", "[Incubating] Problems report "];
/// Android and Kotlin name many a task that prepares tests like one that runs them.
const PREPARATIONS: &[&str] =
    &["assemble", "bundle", "compile", "generate", "javaPre", "kapt", "ksp", "link", "lint", "package"];
/// A task with one outcome is named for up to this many projects, and counted beyond that.
const FEW_PROJECTS: usize = 3;

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Notice, &["^> Task :* FAILED"]),
        (Role::Heading, &["^> Task :*", r"^\* Try:"]),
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

fn read(page: &Page) {
    read_silent_tasks(page);
    for heading in page.find(|line| line == "* What went wrong:" || line == "* Where:") {
        page.keep_all(heading..page.end_of(heading + 1, |line| !is_blank(line)), Rank::Cause);
    }
    DIALECT.read(page);
}

/// Tasks that printed nothing go. But a build succeeds whether or not its tests ran, so test tasks stay or are counted
/// by their outcome, and so is a task that the command names and Gradle did not run.
fn read_silent_tasks(page: &Page) {
    let mut watched: BTreeMap<(&str, &str), Vec<usize>> = BTreeMap::new();
    for (index, line) in page.open() {
        let Some((name, remark)) = task(line).filter(|_| is_silent(page, index)) else { continue };
        match runs_tests(name) || !remark.is_empty() && is_asked_for(page, name) {
            true => watched.entry((name, remark)).or_default().push(index),
            false => page.noise(index),
        }
    }
    for ((name, remark), tasks) in watched {
        if tasks.len() <= FEW_PROJECTS {
            page.keep_all(tasks, Rank::Detail);
        } else {
            let outcome = if remark.is_empty() { "that ran" } else { remark };
            page.note(tasks[tasks.len() - 1], format!("{} :{name} tasks {outcome} left out", tasks.len()));
            page.noise_all(tasks);
        }
    }
}

/// The name of a task that did not fail, without its project, and its remark or an empty one.
fn task(line: &str) -> Option<(&str, &str)> {
    let rest = line.strip_prefix(TASK)?;
    let (path, remark) = rest.split_once(' ').unwrap_or((rest, ""));
    (remark.is_empty() || REMARKS.contains(&remark)).then(|| (last_part(path), remark))
}

fn last_part(path: &str) -> &str {
    path.rsplit(':').next().unwrap_or(path)
}

fn is_silent(page: &Page, index: usize) -> bool {
    let next = page.line(index + 1 + usize::from(is_blank(page.line(index + 1))));
    next.starts_with(TASK) || starts_with_any(next, CLOSINGS)
}

fn runs_tests(name: &str) -> bool {
    name == "test" || name.ends_with("Test") && !starts_with_any(name, PREPARATIONS)
}

fn is_asked_for(page: &Page, name: &str) -> bool {
    page.command.named(GRADLE_TEST.programs).any(|gradle| gradle.args.iter().any(|arg| last_part(arg) == name))
}
