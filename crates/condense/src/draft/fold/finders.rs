//! The kinds of line that the stages take. Each function lists its lines, the most telling first.

use super::Outcome;
use super::survey::{Line, Survey};
use super::tone::Tone;
use crate::draft::columns;
use crate::page::Rank;
use crate::text::scan::indent;

pub type Finder = fn(&Survey) -> Vec<usize>;

/// How many lines show how the output starts, and how it ends.
const EDGE_LINES: usize = 5;
/// How many passing, warning or bulk lines an ending may hold: they show how far the run got.
const DULL_LINES_IN_ENDING: usize = 6;
/// A shape with no more lines than this is rare.
const RARE: usize = 8;
/// This many lines that start alike are a routine, which up to `MAX_INTERRUPTION` other lines may interrupt.
const ROUTINE_LINES: usize = 8;
const MAX_INTERRUPTION: usize = 40;
/// Only this many of the commonest shapes show extremes that are no outliers.
const GROUPS_WITH_EXTREMES: usize = 2;
/// Lines that stand out are at most one in this many.
const EXCEPTION_ONE_IN: usize = 30;
/// What Claude Code shows of a long success.
const PREVIEW_BYTES: usize = 2_000;

/// More than any room holds; it bounds the work.
const MAX_ERRORS_WITH_CONTEXT: usize = 2_000;

/// How many lines around an error go with it.
struct Reach {
    before: usize,
    after: usize,
}

const NEAR: Reach = Reach { before: 1, after: 4 };
const FAR: Reach = Reach { before: 5, after: 24 };

pub fn from_the_start(survey: &Survey) -> Vec<usize> {
    (0..survey.lines.len()).collect()
}

pub fn from_the_end(survey: &Survey) -> Vec<usize> {
    (0..survey.lines.len()).rev().collect()
}

pub fn first_lines(survey: &Survey) -> Vec<usize> {
    (0..survey.lines.len()).take(EDGE_LINES).collect()
}

/// After a failed step the end is clean-up, of which one line will do.
pub fn true_end(survey: &Survey) -> Vec<usize> {
    let count = if survey.failed_steps.is_empty() { EDGE_LINES } else { 1 };
    (0..survey.lines.len()).rev().filter(|at| !survey.lines[*at].is_blank).take(count).collect()
}

/// The start of a success, as far as the client would have shown it.
pub fn preview(survey: &Survey) -> Vec<usize> {
    let is_wanted = survey.outcome != Outcome::Failure && survey.failed_steps.is_empty();
    let mut bytes = 0;
    let starts_within = |at: &usize| {
        bytes += survey.lines[*at].text.len() + 1;
        is_wanted && bytes - survey.lines[*at].text.len() <= PREVIEW_BYTES
    };
    (0..survey.lines.len()).take_while(starts_within).collect()
}

/// Each failed step's status and command.
pub fn failed_commands(survey: &Survey) -> Vec<usize> {
    survey.failed_steps.iter().rev().flat_map(|step| [*step.end(), *step.start()]).collect()
}

/// What led up to the outcome, whatever its words.
pub fn ending(survey: &Survey) -> Vec<usize> {
    let mut dull = 0;
    let mut lines = survey.nearest(|_, line| !line.is_repeat && line.nearer_alike < RARE);
    lines.retain(|at| {
        dull += usize::from(survey.lines[*at].is_dull());
        !survey.lines[*at].is_dull() || dull <= DULL_LINES_IN_ENDING
    });
    lines
}

fn is_error(line: &Line) -> bool {
    line.tone >= Tone::Fault
}

/// False for a repeat, and for all but two lines of each bulk shape.
fn is_new(line: &Line) -> bool {
    !line.is_repeat && (!line.is_bulk || line.nearer_alike < 2)
}

/// Whether it is the nearest line of its shape.
fn is_first(line: &Line) -> bool {
    is_new(line) && line.nearer_alike == 0
}

fn errors(survey: &Survey) -> Vec<usize> {
    survey.varied(|at, line| is_error(line) && is_new(line) && survey.is_in_failed_step(at))
}

/// A heading comes first, so that the room never ends between a line and its owner.
fn with_headings(survey: &Survey, lines: Vec<usize>) -> Vec<usize> {
    lines.into_iter().flat_map(|at| [survey.heading(at), Some(at)]).flatten().collect()
}

/// Counts of failures, which say how much the result does not show.
pub fn verdicts(survey: &Survey) -> Vec<usize> {
    survey.varied(|at, line| line.tone == Tone::Verdict && is_new(line) && survey.is_in_failed_step(at))
}

/// One line of each shape that says in passing that something failed.
pub fn faults(survey: &Survey) -> Vec<usize> {
    unless_usual(survey, survey.varied(|_, line| is_error(line) && is_first(line)))
}

/// One error of each shape in the steps that failed.
pub fn distinct_errors(survey: &Survey) -> Vec<usize> {
    let mut errors = errors(survey);
    errors.retain(|at| survey.lines[*at].nearer_alike == 0);
    with_headings(survey, errors)
}

/// The first error often caused the others.
pub fn first_errors(survey: &Survey) -> Vec<usize> {
    let mut shapes = rustc_hash::FxHashSet::default();
    let mut errors = from_the_start(survey);
    errors.retain(|at| survey.lines[*at].tone >= Tone::Error && survey.is_in_failed_step(*at));
    errors.retain(|at| shapes.insert(survey.lines[*at].likeness.shape));
    context(survey, with_headings(survey, errors), &NEAR)
}

/// Errors of steps that did not fail, and lines that hint at trouble.
pub fn other_errors(survey: &Survey) -> Vec<usize> {
    let hints = survey.nearest(|at, line| line.tone == Tone::Hint && is_first(line) && survey.is_in_failed_step(at));
    let errors = survey.nearest(|at, line| is_error(line) && is_first(line) && !survey.is_in_failed_step(at));
    alternate(vec![errors, hints])
}

/// What stands around the errors of steps that did not fail. A step may hide its status, and tells more than set-up.
pub fn other_context(survey: &Survey) -> Vec<usize> {
    let errors = survey.nearest(|at, line| line.tone >= Tone::Error && is_first(line) && !survey.is_in_failed_step(at));
    context(survey, errors, &NEAR)
}

/// Every failure's name: a recogniser's, an error's own line, or the heading above an error that many share.
pub fn failing_names(survey: &Survey) -> Vec<usize> {
    let is_named = |line: &Line| line.rank == Rank::Unknown && is_error(line) || line.rank == Rank::Name;
    let found = survey.varied(|at, line| is_named(line) && survey.is_in_failed_step(at));
    let mut names = with_headings(survey, found);
    names.retain(|at| is_new(&survey.lines[*at]) && !survey.lines[*at].is_harmless());
    names
}

/// What a recogniser calls a name or a verdict, such as the header of each file in a diff.
pub fn names(survey: &Survey) -> Vec<usize> {
    let mut names = from_the_start(survey);
    names.retain(|at| survey.lines[*at].rank == Rank::Name && !survey.lines[*at].is_dull());
    names
}

/// Each failure that a recogniser has read: its name, then its causes with the errors among them first.
fn reports(survey: &Survey) -> Vec<(Option<usize>, Vec<usize>)> {
    let mut reports = vec![(None, Vec::new())];
    for (at, line) in survey.lines.iter().enumerate().filter(|(at, _)| survey.is_in_failed_step(*at)) {
        match (line.rank, reports.last_mut()) {
            (Rank::Name, _) if !line.is_note() => reports.push((Some(at), Vec::new())),
            (Rank::Cause, Some((_, causes))) if !line.is_blank => causes.push(at),
            _ => {}
        }
    }
    reports.retain(|(_, causes)| !causes.is_empty());
    reports.reverse();
    for (_, causes) in &mut reports {
        causes.sort_by_key(|at| survey.lines[*at].tone < Tone::Error);
    }
    reports
}

/// The name of each, and then the first cause of each, so that none has its detail before all have a reason.
pub fn recognised_failures(survey: &Survey) -> Vec<usize> {
    let reports = reports(survey);
    let names = reports.iter().filter_map(|(name, _)| name.filter(|at| !survey.lines[*at].is_harmless()));
    names.chain(reports.iter().map(|(_, causes)| causes[0])).collect()
}

/// Their other messages, values and frames, in turns.
pub fn causes(survey: &Survey) -> Vec<usize> {
    let mut causes = alternate(reports(survey).into_iter().map(|(_, causes)| causes).collect());
    causes.sort_by_key(|at| survey.lines[*at].is_repeat);
    causes
}

/// The few lines around each distinct error.
pub fn near_context(survey: &Survey) -> Vec<usize> {
    let mut errors = errors(survey);
    errors.retain(|at| survey.lines[*at].nearer_alike == 0);
    let mut lines = context(survey, errors, &NEAR);
    // A recogniser has ranked these below every cause.
    lines.retain(|at| survey.lines[*at].rank != Rank::Detail);
    lines
}

/// What sets failures of one sort apart: the first line that is new below each, then the second, and so on.
pub fn values(survey: &Survey) -> Vec<usize> {
    let errors = survey.nearest(|at, line| is_error(line) && !line.is_bulk && survey.is_in_failed_step(at));
    let is_new = |at: &usize| is_new(&survey.lines[*at]);
    let below = |error: usize| context(survey, vec![error], &NEAR).into_iter().skip(1).filter(is_new).collect();
    alternate(errors.into_iter().take(MAX_ERRORS_WITH_CONTEXT).map(below).collect())
}

/// Enough lines around each error for a trace.
pub fn far_context(survey: &Survey) -> Vec<usize> {
    let errors =
        survey.varied(|at, line| is_error(line) && survey.is_in_failed_step(at) && (!line.is_bulk || is_new(line)));
    context(survey, errors, &FAR)
}

/// Each of `errors` with the lines around it, which hold its values, its trace or its subject.
fn context(survey: &Survey, errors: Vec<usize>, reach: &Reach) -> Vec<usize> {
    let mut lines = Vec::new();
    for error in errors.into_iter().take(MAX_ERRORS_WITH_CONTEXT) {
        let margin = indent(survey.lines[error].text);
        let has_text = |at: &usize| !survey.lines[*at].is_blank;
        // A trace's frames may be bulk, but stand further in than their error.
        let belongs = |at: &usize| {
            let line = &survey.lines[*at];
            line.tone != Tone::Pass && (!line.is_bulk || indent(line.text) > margin)
        };
        let after = (error + 1..survey.lines.len()).take(2 * reach.after).filter(has_text).take_while(belongs);
        let before = (0..error).rev().take(2 * reach.before).filter(has_text).take_while(belongs);
        lines.push(error);
        lines.extend(after.take(reach.after).chain(before.take(reach.before)));
    }
    lines
}

/// A few other lines between two runs of a routine, with the line before them: how a quiet failure shows.
pub fn interruptions(survey: &Survey) -> Vec<usize> {
    let texts: Vec<usize> = (0..survey.lines.len()).filter(|at| !survey.lines[*at].is_blank).collect();
    let lead = |at: &usize| survey.lines[*at].likeness.lead;
    let (mut blocks, mut routine, mut start, mut end) = (Vec::new(), None, 0, 0);
    for run in texts.chunk_by(|a, b| lead(a) == lead(b)) {
        if run.len() >= ROUTINE_LINES && survey.lines[run[0]].rank != Rank::Content {
            let block = &texts[usize::saturating_sub(start, 1)..end];
            let is_news = |at: &usize| {
                let line = &survey.lines[*at];
                !line.is_dull() && line.nearer_alike < RARE && survey.is_in_failed_step(*at)
            };
            if routine == Some(lead(&run[0])) && block.len() <= MAX_INTERRUPTION && block[1..].iter().any(is_news) {
                blocks.push(block);
            }
            (routine, start) = (Some(lead(&run[0])), end + run.len());
        }
        end += run.len();
    }
    unless_usual(survey, blocks.into_iter().rev().flatten().copied().collect())
}

/// Rows with a rare value in a column, and those that hold each numeric column's extremes.
pub fn odd_rows(survey: &Survey) -> Vec<usize> {
    let odd = |(place, group): (usize, Vec<usize>)| {
        let texts: Vec<&str> = group.iter().map(|at| survey.lines[*at].text).collect();
        let odd = columns::odd_rows(&texts).into_iter().filter(|odd| odd.is_striking || place < GROUPS_WITH_EXTREMES);
        odd.map(|odd| group[odd.row]).collect()
    };
    let mut groups = survey.groups();
    groups.retain(|group| survey.lines[group[0]].is_bulk || group.len() * 10 >= survey.lines.len());
    if groups.first().is_none_or(|largest| 2 * largest.len() < survey.lines.len()) {
        groups.insert(0, survey.unknown_table());
    }
    groups.retain(|group| group.get(group.len() / 2).is_some_and(|at| survey.is_in_failed_step(*at)));
    alternate(groups.into_iter().enumerate().map(odd).collect())
}

/// Lines of a rare shape among lines of a common one. Where all are rare, none stands out.
pub fn rare_lines(survey: &Survey) -> Vec<usize> {
    const NEIGHBOURS: usize = 6;
    let is_common = |line: &&Line| line.alike > RARE || line.is_blank;
    let stands_out = |at: usize| {
        let around = &survey.lines[at.saturating_sub(NEIGHBOURS)..survey.lines.len().min(at + NEIGHBOURS + 1)];
        2 * around.iter().filter(is_common).count() >= around.len()
    };
    let is_rare = |line: &Line| line.alike <= RARE && !line.is_repeat && line.tone != Tone::Pass;
    let mut rare = survey.nearest(|at, line| is_rare(line) && line.rank == Rank::Unknown && stands_out(at));
    rare.sort_by_key(|at| (!survey.is_in_failed_step(*at), survey.lines[*at].alike));
    unless_usual(survey, rare)
}

/// In a run that went well, many exceptions are no exceptions: they would only scatter a text that is best read on.
fn unless_usual(survey: &Survey, lines: Vec<usize>) -> Vec<usize> {
    if survey.is_trouble || lines.len() * EXCEPTION_ONE_IN <= survey.lines.len() { lines } else { Vec::new() }
}

/// What was asked for, from its start.
pub fn content(survey: &Survey) -> Vec<usize> {
    let is_content = |at: &usize| matches!(survey.lines[*at].rank, Rank::Row | Rank::Content);
    (0..survey.lines.len()).filter(|at| is_content(at) && survey.is_in_failed_step(*at)).collect()
}

/// All that is not said yet, bulk, or known to be harmless.
pub fn news(survey: &Survey) -> Vec<usize> {
    survey.nearest(|_, line| !line.is_dull() && !line.is_repeat)
}

/// The first and the last line of each bulk shape.
pub fn samples(survey: &Survey) -> Vec<usize> {
    ends_of_bulk(survey, 1)
}

/// Enough of each for a later fold to tell its odd rows from its usual ones.
pub fn many_samples(survey: &Survey) -> Vec<usize> {
    ends_of_bulk(survey, 2 * columns::MIN_ROWS)
}

fn ends_of_bulk(survey: &Survey, count: usize) -> Vec<usize> {
    let ends = |group: &Vec<usize>| group.iter().take(count).chain(group.iter().rev().take(count)).copied().collect();
    alternate(survey.groups().iter().filter(|group| survey.lines[group[0]].is_bulk).map(ends).collect())
}

/// Whatever is left, with warnings and then passes last.
pub fn all_but_bulk(survey: &Survey) -> Vec<usize> {
    let mut lines = if survey.is_trouble { survey.nearest_first.clone() } else { from_the_start(survey) };
    lines.retain(|at| !survey.lines[*at].is_bulk);
    lines.sort_by_key(|at| std::cmp::Reverse(survey.lines[*at].tone.min(Tone::Plain)));
    lines
}

/// The first of each list, then the second of each, and so on.
fn alternate(lists: Vec<Vec<usize>>) -> Vec<usize> {
    let mut turns: Vec<(usize, usize)> = lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    turns.sort_by_key(|(turn, _)| *turn);
    turns.into_iter().map(|(_, at)| at).collect()
}
