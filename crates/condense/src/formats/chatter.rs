//! What a tool says while it works, declared as patterns for [`fits`](crate::text::scan::fits).

use rustc_hash::FxHashMap;

use crate::formats::diagnostic::Place;
use crate::page::{Fate, Page, Rank};
use crate::text::scan::{consists_of, contains_any, counted, fits, fits_any, has_alarm, is_blank};

/// Lines are joined up to about this size.
const LIST_BYTES: usize = 400;

pub struct Chatter {
    /// Lines that never matter.
    pub noise: &'static [&'static str],
    /// Progress. A step goes once the tool has moved on, so one stays where the run ends or something else is said.
    pub steps: &'static [&'static str],
    /// What sums up the steps before it.
    pub verdicts: &'static [&'static str],
    /// Prefixes, not patterns: lines in a row that start with one become a single line.
    pub lists: &'static [&'static str],
}

impl Chatter {
    pub const NONE: Self = Self { noise: &[], steps: &[], verdicts: &[], lists: &[] };

    pub fn read(&self, page: &Page) {
        self.read_with(page, |_| false);
    }

    /// For a tool with steps that no pattern describes.
    pub fn read_with(&self, page: &Page, is_step: impl Fn(&str) -> bool) {
        let mut pending = None;
        for (index, line) in page.open().filter(|(_, line)| !is_blank(line)) {
            let line = line.trim_end();
            if fits_any(line, self.verdicts) {
                pending.take().inspect(|step| page.noise(*step));
                page.keep(index, Rank::Name);
            } else if fits_calmly(line, self.noise) {
                page.noise(index);
            } else if fits_calmly(line, self.steps) || is_step(line) {
                pending.replace(index).inspect(|step| page.noise(*step));
            } else {
                let list = self.lists.iter().find(|prefix| line.starts_with(**prefix));
                if let Some(step) = pending.take() {
                    if list.is_some() || names_its_place(page, index) {
                        page.noise(step)
                    } else {
                        page.keep(step, Rank::Detail)
                    }
                }
                list.inspect(|prefix| join(page, index, prefix));
            }
        }
        pending.inspect(|step| page.keep(*step, Rank::Detail));
    }

    pub fn is_noise(&self, line: &str) -> bool {
        fits_calmly(line.trim_end(), self.noise) && !fits_any(line.trim_end(), self.verdicts)
    }

    pub fn is_step(&self, line: &str) -> bool {
        fits_calmly(line.trim_end(), self.steps) && !fits_any(line.trim_end(), self.verdicts)
    }
}

/// Whether a line fits a pattern with no word of trouble in place of a `*`. A name such as `error-chain` is none.
pub fn fits_calmly(line: &str, patterns: &[&str]) -> bool {
    let words = line.split(' ').map(|word| word.trim_matches([':', ',', '.', '!', '\'', '(', ')']));
    let alarms = words.filter(|word| word.chars().all(char::is_alphabetic) && has_alarm(word));
    patterns.iter().any(|pattern| fits(line, pattern) && alarms.clone().all(|alarm| pattern.contains(alarm)))
}

/// A diagnostic needs no step above it to say what it is about.
fn names_its_place(page: &Page, index: usize) -> bool {
    let next = page.line(index + 1);
    Place::split(page.line(index)).or_else(|| Place::split(next.trim_start().trim_start_matches("--> "))).is_some()
}

fn join(page: &Page, start: usize, prefix: &str) {
    let mut bytes = 0;
    let end = page.end_of(start, |line| {
        bytes += line.len().saturating_sub(prefix.len());
        line.starts_with(prefix) && !contains_any(&line[prefix.len()..], &[": ", ", "]) && bytes < LIST_BYTES
    });
    if end > start + 1 {
        let items: Vec<&str> =
            page.lines[start..end].iter().map(|line| line[prefix.len()..].trim_end_matches(" ...").trim()).collect();
        page.rewrite(start, format!("{prefix}{}", items.join(", ")), Rank::Cause);
        page.merge_all(start..end);
    }
}

/// Leaves out the lines at `indexes`, and says how many of `noun` they were where the last one stood.
pub fn leave_out(page: &Page, indexes: &[usize], noun: &str) {
    indexes.last().inspect(|last| page.note(**last, format!("{} left out", counted(indexes.len(), noun))));
    page.noise_all(indexes.iter().copied());
}

/// Likewise for all but the last, which shows what the others said.
pub fn leave_out_earlier(page: &Page, indexes: &[usize], noun: &str) {
    leave_out(page, &indexes[..indexes.len().saturating_sub(1)], noun);
}

/// For tools that report each change of state. `state` gives a line's subject, and whether its state is a passing
/// one; such a line goes if a later one has the same subject.
pub fn keep_last_states<'a>(page: &Page<'a>, state: impl Fn(&'a str) -> Option<(&'a str, bool)>) {
    let mut passing = FxHashMap::default();
    for (index, line) in page.open() {
        if let Some((subject, is_passing)) = state(line) {
            let earlier = if is_passing { passing.insert(subject, index) } else { passing.remove(subject) };
            earlier.inspect(|earlier| page.noise(*earlier));
        }
    }
}

/// Leaves out each paragraph of boilerplate: a line that fits the first pattern, and those after it that fit the rest.
pub fn drop_paragraphs(page: &Page, paragraphs: &[&[&str]]) {
    for (index, line) in page.open() {
        if let Some(patterns) = paragraphs.iter().find(|patterns| fits_any(line, &patterns[..1])) {
            page.noise_all(index..page.end_of(index + 1, |line| fits_any(line, &patterns[1..])));
        }
    }
}

/// Leaves out the box in which a tool advertises its next version.
pub fn drop_update_notices(page: &Page) {
    for (start, _) in page.open().filter(|(_, line)| line.trim_start().starts_with(['┌', '╭'])) {
        let end = page.end_of(start + 1, |line| line.trim_start().starts_with(['│', '└', '╰']));
        if page.open_in(start..end).take(3).any(|(_, line)| line.contains(" Update available")) {
            page.noise_all(start..end);
        }
    }
}

/// Takes the rules and padding out of tables drawn with `|` or box characters.
pub fn strip_rulings(page: &Page) {
    let is_rule = |line: &str| line.len() > 8 && consists_of(line.trim(), "┌┬┐├┼┤└┴┘─|+-");
    for (index, line) in page.open() {
        let follows_rule = index > 0 && page.fate(index - 1) == Fate::Merged;
        if is_rule(line) && line.starts_with(['┌', '├', '└', '|', '+']) {
            page.merge(index);
        } else if follows_rule && line.starts_with(['│', '|']) {
            let cells: Vec<&str> = line.trim_end().split(['│', '|']).skip(1).map(str::trim).collect();
            page.rewrite(index, cells.join(" | ").trim_end_matches([' ', '|']), Rank::Row);
        }
    }
}
