//! The ranking: which lines are offered the room, in which order, and how much of it each kind may take.
//!
//! A stage's budget is a cap and no reserve: what it leaves goes to the later ones.

use super::Outcome;
use super::choice::Choice;
use super::finders::{self as find, Finder};
use super::survey::Survey;

struct Stage {
    lines: Finder,
    /// In percent of the room.
    budget: usize,
    /// The most that one line may take, likewise. A later stage may give it more.
    width: usize,
}

const fn stage(lines: Finder, budget: usize, width: usize) -> Stage {
    Stage { lines, budget, width }
}

/// Whatever room is left.
const REST: usize = 100;
const LINE: usize = 4;
const ERROR_LINE: usize = 10;

/// For a failure, or output that holds errors.
const TROUBLE: &[Stage] = &[
    stage(find::true_end, 5, LINE),
    stage(find::failed_commands, 5, 2),
    stage(find::verdicts, 5, LINE),
    stage(find::ending, 15, LINE),
    stage(find::preview, 25, 20),
    stage(find::distinct_errors, 20, LINE),
    stage(find::recognised_failures, 60, LINE),
    stage(find::near_context, 15, LINE),
    stage(find::first_errors, 5, LINE),
    stage(find::distinct_errors, 10, ERROR_LINE),
    stage(find::interruptions, 10, LINE),
    stage(find::failing_names, 70, LINE),
    stage(find::causes, 60, LINE),
    stage(find::values, 50, LINE),
    stage(find::other_errors, 10, LINE),
    stage(find::first_lines, 3, 2),
    stage(find::far_context, 20, LINE),
    stage(find::distinct_errors, 30, REST),
    stage(find::odd_rows, 10, LINE),
    stage(find::rare_lines, 10, LINE),
    stage(find::ending, 20, LINE),
    stage(find::failing_names, REST, LINE),
    stage(find::causes, REST, REST),
    stage(find::values, REST, LINE),
    stage(find::distinct_errors, REST, REST),
    stage(find::far_context, 30, LINE),
    stage(find::content, 40, REST),
    stage(find::other_context, 15, LINE),
    stage(find::news, REST, LINE),
    stage(find::samples, 10, LINE),
    stage(find::all_but_bulk, REST, REST),
];

const CALM: &[Stage] = &[
    stage(find::true_end, 10, 5),
    stage(find::names, 40, LINE),
    stage(find::faults, 15, 5),
    stage(find::odd_rows, 15, 5),
    stage(find::interruptions, 10, 5),
    stage(find::preview, 55, 25),
    stage(find::rare_lines, 15, 5),
    stage(find::names, REST, LINE),
    stage(find::content, REST, REST),
    stage(find::ending, 15, 5),
    stage(find::samples, 10, 5),
    stage(find::all_but_bulk, REST, REST),
];

const ORDERED_LIST: &[Stage] = &[stage(find::true_end, 5, 5), stage(find::from_the_start, REST, 25)];

/// Before the others while a stream is thinned. The last fold needs these whatever comes after them.
const WHILE_STREAMING: &[Stage] = &[
    stage(find::from_the_start, 8, 8),
    stage(find::from_the_end, 4, 3),
    stage(find::first_errors, 10, 3),
    stage(find::many_samples, 10, 1),
];

pub fn run(survey: &Survey, choice: &mut Choice) {
    let stages = match survey.outcome {
        _ if survey.is_trouble => TROUBLE,
        Outcome::OrderedList => ORDERED_LIST,
        _ => CALM,
    };
    apply(stages, survey, choice);
}

/// The run may yet fail, so this ranks as for trouble.
pub fn run_while_streaming(survey: &Survey, choice: &mut Choice) {
    apply(WHILE_STREAMING, survey, choice);
    apply(TROUBLE, survey, choice);
}

fn apply(stages: &[Stage], survey: &Survey, choice: &mut Choice) {
    for Stage { lines, budget, width } in stages {
        if !choice.has_room() {
            return;
        }
        let lines = lines(survey).into_iter().flat_map(|at| [survey.note_above(at), Some(at)]).flatten();
        choice.take(lines, choice.room() * budget / 100, choice.room() * width / 100);
    }
}
