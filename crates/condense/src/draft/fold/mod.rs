//! Chooses what stays when not everything can.
//!
//! A `survey` notes each line's `tone`, how many others have its shape (`shapes`), and how near it is to where the run
//! went wrong (`steps`). The `stages` rank all lines by these, recognised or not, and a `choice` takes them in that
//! order until the room is spent. The time is linear in the lines, but for sorting.

mod choice;
mod finders;
mod outcome;
mod shapes;
mod stages;
mod steps;
mod survey;
mod tone;

use self::choice::Choice;
pub use self::outcome::Outcome;
use self::survey::Survey;
pub use self::tone::error_offset;
use super::Item;
use crate::delivery::{Limits, Unit};
use crate::page::Rank;

/// The room for a failure, or for output that holds errors: as much as Claude Code shows of any failure.
const TROUBLE_ROOM: usize = 10_000;
/// What thinning leaves: far more than any result needs, for the last fold to choose from.
const THINNED_ROOM: usize = 400_000;

/// Folds to fit `limits`, less `reserved` for the log line and for what a relay has shown.
pub fn fold(items: &[Item], outcome: Outcome, limits: &Limits, reserved: usize) -> Vec<Item> {
    let survey = Survey::new(items, outcome, limits.whole);
    let room = room(&survey, limits).min(limits.whole).saturating_sub(reserved);
    let mut choice = Choice::new(items, limits, room);
    // A listing inside a failing build is not worth the room that its count by path takes.
    choice.counts_paths =
        !survey.is_trouble || 2 * survey.bytes_of(|rank| rank == Rank::Row) > survey.bytes_of(|_| true);
    stages::run(&survey, &mut choice);
    choice.into_items(&survey)
}

/// Folds the unknown lines to `room`, and keeps all others: for a user's own, earlier, threshold.
pub fn fold_unknown(items: &[Item], outcome: Outcome, limits: &Limits, room: usize) -> Vec<Item> {
    let survey = Survey::new(items, outcome, room);
    let mut choice = Choice::new(items, limits, room);
    choice.grant((0..items.len()).filter(|at| survey.lines[*at].rank != Rank::Unknown));
    stages::run(&survey, &mut choice);
    choice.into_items(&survey)
}

/// Folds a stream that is still growing, so that memory stays flat.
pub fn thin(items: &[Item], outcome: Outcome) -> Vec<Item> {
    let survey = Survey::new(items, outcome, THINNED_ROOM);
    let limits = Limits { whole: THINNED_ROOM, unit: Unit::Bytes, fold_to: THINNED_ROOM, fold_at: None };
    let mut choice = Choice::new(items, &limits, THINNED_ROOM);
    stages::run_while_streaming(&survey, &mut choice);
    choice.into_items(&survey)
}

fn room(survey: &Survey, limits: &Limits) -> usize {
    let all = survey.bytes_of(|_| true);
    let vouched = survey.bytes_of(|rank| matches!(rank, Rank::Row | Rank::Content | Rank::Cause));
    let is_mostly_vouched = 2 * vouched > all;
    if is_mostly_vouched && all <= 2 * limits.whole {
        // A diff or a tool's findings, of which most fit. Of far more, the agent needs the log anyway.
        limits.whole
    } else if is_mostly_vouched || survey.is_trouble {
        TROUBLE_ROOM.max(limits.fold_to)
    } else {
        limits.fold_to
    }
}
