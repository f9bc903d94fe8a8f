//! What the fold knows about each line before it chooses.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::shapes::{self, Likeness};
use super::tone::{self, Tone};
use super::{Outcome, steps};
use crate::draft::{Item, columns};
use crate::page::Rank;
use crate::text::scan::{indent, is_blank};

/// This many lines of one shape are bulk, which gets samples and a count.
const BULK_LINES: usize = 200;
/// A line after the last failed step counts as this much further away than one before it.
const CLEAN_UP_DISTANCE: usize = 300;
/// How far above a line its heading may stand: a less indented line, or else the first of its paragraph.
const MAX_LINES_BELOW_PARENT: usize = 60;
const MAX_LINES_IN_PARAGRAPH: usize = 12;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// Empty for a gap.
    pub text: &'a str,
    pub rank: Rank,
    pub tone: Tone,
    pub likeness: Likeness,
    /// Equal for errors and names that open with the same words.
    opening: u64,
    /// How many lines have its shape, those that thinning has cut included.
    pub alike: usize,
    pub is_bulk: bool,
    /// How many lines that are nearer to the outcome have its shape.
    pub nearer_alike: usize,
    /// Whether one that is nearer has its very text.
    pub is_repeat: bool,
    pub is_blank: bool,
}

pub struct Survey<'a> {
    /// One for each item.
    pub lines: Vec<Line<'a>>,
    pub outcome: Outcome,
    /// Whether the command failed, or its output holds errors.
    pub is_trouble: bool,
    pub failed_steps: Vec<RangeInclusive<usize>>,
    /// The lines with text, from where the run went wrong back to its start.
    pub nearest_first: Vec<usize>,
}

impl Line<'_> {
    pub fn is_harmless(&self) -> bool {
        self.tone < Tone::Plain
    }

    /// One of our own counts, which names nothing.
    pub fn is_note(&self) -> bool {
        self.text.starts_with('[') && self.text.ends_with(']')
    }

    /// Whether it says little that the lines around it do not.
    pub fn is_dull(&self) -> bool {
        self.is_harmless() || self.is_bulk
    }
}

impl<'a> Survey<'a> {
    /// `limit` is the size above which the output is cut.
    pub fn new(items: &'a [Item], outcome: Outcome, limit: usize) -> Self {
        let texts: Vec<&str> = items.iter().map(|item| item.entry().map_or("", |entry| &entry.text)).collect();
        let lines = describe(items, &texts, outcome, limit);
        let failed_steps = steps::failed_steps(&texts);
        let is_trouble = outcome == Outcome::Failure || lines.iter().any(|line| line.tone >= Tone::Error);
        let mut survey = Self { lines, outcome, is_trouble, failed_steps, nearest_first: Vec::new() };
        survey.order_by_nearness();
        survey
    }

    /// The lines at which the run went wrong: each failed step's status, or else the last error and the end.
    fn turning_points(&self) -> Vec<usize> {
        if !self.failed_steps.is_empty() {
            return self.failed_steps.iter().map(|step| *step.end()).collect();
        }
        let last_error = self.lines.iter().rposition(|line| line.tone >= Tone::Fault);
        last_error.into_iter().chain([self.lines.len().saturating_sub(1)]).collect()
    }

    fn order_by_nearness(&mut self) {
        let points = self.turning_points();
        let distance = |at: usize| match points.iter().find(|point| **point >= at) {
            Some(point) => point - at,
            None => CLEAN_UP_DISTANCE + at - points[points.len() - 1],
        };
        let mut order: Vec<usize> = (0..self.lines.len()).rev().filter(|at| !self.lines[*at].is_blank).collect();
        order.sort_by_key(|at| distance(*at));
        let (mut shapes, mut texts) = (FxHashMap::<u64, usize>::default(), FxHashSet::default());
        for at in &order {
            let line = &mut self.lines[*at];
            if line.likeness.has_template {
                let seen = shapes.entry(line.likeness.shape).or_default();
                line.nearer_alike = std::mem::replace(seen, *seen + 1);
            }
            line.is_repeat = (!line.is_bulk || line.tone >= Tone::Hint) && !texts.insert(line.text.trim_ascii());
        }
        self.nearest_first = order;
    }

    /// The lines that pass `test`, nearest first, but with every sort of line before any comes twice, and outright
    /// errors before faults.
    pub fn varied(&self, test: impl Fn(usize, &Line) -> bool) -> Vec<usize> {
        let mut openings = FxHashSet::default();
        let mut found = self.nearest(test);
        found.sort_by_cached_key(|at| {
            let line = &self.lines[*at];
            let is_known_sort = !openings.insert(line.opening);
            2 * line.nearer_alike.min(2) + usize::from(is_known_sort) + usize::from(line.tone == Tone::Fault)
        });
        found
    }

    pub fn nearest(&self, test: impl Fn(usize, &Line) -> bool) -> Vec<usize> {
        self.nearest_first.iter().copied().filter(|at| test(*at, &self.lines[*at])).collect()
    }

    /// The size of the lines whose rank is `wanted`.
    pub fn bytes_of(&self, wanted: impl Fn(Rank) -> bool) -> usize {
        self.lines.iter().filter(|line| wanted(line.rank)).map(|line| line.text.len() + 1).sum()
    }

    /// True of all lines where the log names no steps.
    pub fn is_in_failed_step(&self, at: usize) -> bool {
        self.failed_steps.is_empty() || self.failed_steps.iter().any(|step| step.contains(&at))
    }

    /// The line that says whose the one at `at` is: a test's name, a task, a file.
    pub fn heading(&self, at: usize) -> Option<usize> {
        let above = |count: usize| (at.saturating_sub(count)..at).rev().map(|at| (at, &self.lines[at]));
        let line = &self.lines[at];
        let margin = indent(line.text);
        let found = match line.rank {
            Rank::Name | Rank::Unknown => None,
            _ => above(MAX_LINES_BELOW_PARENT).find(|(_, it)| it.rank == Rank::Name && !it.is_note()),
        };
        let parent = || above(MAX_LINES_BELOW_PARENT).find(|(_, it)| !it.is_blank && indent(it.text) < margin);
        let opening = || {
            let (blank, _) = above(MAX_LINES_IN_PARAGRAPH).find(|(_, it)| it.is_blank)?;
            (blank + 1 < at).then(|| (blank + 1, &self.lines[blank + 1]))
        };
        found.or_else(parent).or_else(opening).map(|(at, _)| at)
    }

    /// For a name in one of our lists, the note that says what the list is.
    pub fn note_above(&self, at: usize) -> Option<usize> {
        let is_listed = self.lines[at].rank == Rank::Name && indent(self.lines[at].text) > 0;
        is_listed.then(|| self.heading(at))?.filter(|at| self.lines[*at].is_note())
    }

    /// The rows of a table that no recogniser knows: most lines have one number of words, or a few more.
    pub fn unknown_table(&self) -> Vec<usize> {
        let mut by_words = [0; 1 << u8::BITS];
        self.lines.iter().for_each(|line| by_words[usize::from(line.likeness.words)] += 1);
        let Some(words) = (2..by_words.len()).find(|words| 2 * by_words[*words] > self.lines.len()) else {
            return Vec::new();
        };
        let is_row = |line: &Line| line.rank == Rank::Unknown && usize::from(line.likeness.words) >= words;
        (0..self.lines.len()).filter(|at| is_row(&self.lines[*at])).collect()
    }

    /// The lines of each shape that has enough to compare, and the rows of a known tool; the largest group first.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let mut groups: FxHashMap<Option<u64>, Vec<usize>> = FxHashMap::default();
        for (at, line) in self.lines.iter().enumerate().filter(|(_, line)| !line.is_blank) {
            if line.rank == Rank::Row {
                groups.entry(None).or_default().push(at);
            } else if line.rank != Rank::Content && line.alike >= columns::MIN_ROWS {
                groups.entry(Some(line.likeness.shape)).or_default().push(at);
            }
        }
        let mut groups: Vec<Vec<usize>> = groups.into_values().collect();
        groups.sort_by_key(|group| (Reverse(group.len()), group[0]));
        groups
    }
}

fn describe<'a>(items: &[Item], texts: &[&'a str], outcome: Outcome, limit: usize) -> Vec<Line<'a>> {
    let likenesses = shapes::likenesses(texts);
    let (mut shapes, mut forms) = (FxHashMap::<u64, usize>::default(), FxHashMap::<u64, usize>::default());
    for likeness in likenesses.iter().filter(|likeness| likeness.has_template) {
        *shapes.entry(likeness.shape).or_default() += 1;
        *forms.entry(likeness.form).or_default() += 1;
    }
    let is_far_over = items.iter().any(|item| item.entry().is_none())
        || texts.iter().map(|text| text.len() + 1).sum::<usize>() > 2 * limit;

    let line = |((item, text), likeness): ((&Item, &&'a str), Likeness)| {
        let (rank, earlier_alike) = item.entry().map_or((Rank::Unknown, 0), |entry| (entry.rank, entry.alike));
        let tone = match (rank, outcome) {
            (Rank::Content | Rank::Row, _) | (Rank::Unknown, Outcome::Source | Outcome::OrderedList) => Tone::Plain,
            (Rank::Cause, _) => tone::tone(text).max(Tone::Plain),
            // Source and printed output, which a recogniser has told from the cause.
            (Rank::Detail, _) => tone::tone(text).min(Tone::Fault),
            _ => tone::tone(text),
        };
        let count = |counts: &FxHashMap<u64, usize>, key| counts.get(&key).copied().unwrap_or(1);
        let alike = count(&shapes, likeness.shape).max(earlier_alike);
        // Lines that differ in their words may each be wanted: the names of failures, or a list of which most fits.
        let same = if is_far_over && tone < Tone::Fault { alike } else { count(&forms, likeness.form) };
        let may_be_bulk = matches!(rank, Rank::Unknown | Rank::Detail) || tone < Tone::Plain;
        let is_bulk = may_be_bulk && outcome != Outcome::Source && same >= BULK_LINES;
        let opening = if tone >= Tone::Fault || rank == Rank::Name { shapes::opening(text) } else { 0 };
        Line {
            opening,
            text,
            rank,
            tone,
            likeness,
            alike,
            is_bulk,
            nearer_alike: 0,
            is_repeat: false,
            is_blank: is_blank(text),
        }
    };
    items.iter().zip(texts).zip(likenesses).map(line).collect()
}
