//! Reads the runs of one dialect: first the failures' reports, then the lines around them.

use rustc_hash::FxHashSet;

use super::dialect::{Dialect, Known, Role, is_rule};
use super::report::{self, Report};
use super::{drop_passes, drop_skips, keeps_names, outline, printed, without_padding};
use crate::page::{Page, Rank};
use crate::text::scan::{indent, is_blank};

/// With no verdict, fewer lines than this may only look like passing tests.
const MIN_UNCOUNTED_PASSES: usize = 5;
/// A `Failed` line may give just the last words of a name, up to this many.
const MAX_NAME_WORDS: usize = 48;

/// One run: its lines with a role, and where it ends.
pub(super) struct Run<'r, 'a> {
    pub page: &'r Page<'a>,
    pub dialect: &'r Dialect,
    pub known: &'r [Known<'a>],
    pub end: usize,
}

impl Dialect {
    pub fn read(&self, page: &Page) {
        let mut known: Vec<Known> = page.open().filter_map(|(index, line)| self.classify(index, line)).collect();
        // A runner that names its tests draws no dots, and no rules among the names. Those were printed by a test.
        let passes: FxHashSet<usize> = known.iter().filter(|it| it.role == Role::Passed).map(|it| it.index).collect();
        let is_printed = |index: usize| !is_rule(page.line(index)) || passes.contains(&(index + 1));
        known.retain(|line| line.role != Role::Filler || passes.is_empty() || !is_printed(line.index));
        let has_banner = known.iter().any(|line| matches!(line.role, Role::Start | Role::Verdict));
        if !self.signs.is_empty() && !has_banner && !page.knows_tool(self.signs) {
            return;
        }
        let started = known.chunk_by(|_, next| next.role != Role::Start);
        let mut runs = started.flat_map(|known| self.split_after_verdicts(known)).peekable();
        while let Some(known) = runs.next() {
            let next_start = runs.peek().map(|next| next[0].index);
            let run = Run { page, dialect: self, known, end: next_start.unwrap_or(page.len()) };
            let is_preamble = known[0].role != Role::Start && next_start.is_some() && run.verdict().is_none();
            match is_preamble {
                true => run.open(Role::Chatter).for_each(|line| page.noise(line.index)),
                false => run.read(),
            }
        }
    }

    /// Runs in a row must not share their failures: the agent may be comparing them.
    fn split_after_verdicts<'k, 'a>(&self, known: &'k [Known<'a>]) -> impl Iterator<Item = &'k [Known<'a>]> {
        let last_verdict = known.iter().rfind(|line| line.role == Role::Verdict).map_or(0, |line| line.index);
        let begins_run = |role| match role {
            Role::Passed | Role::AllPassed | Role::Started => true,
            Role::Failed => self.reports_follow_verdict,
            Role::Title | Role::File | Role::Heading | Role::Printed => !self.reports_follow_verdict,
            _ => false,
        };
        let mut has_ended = false;
        known.chunk_by(move |line, next| {
            has_ended |= line.role == Role::Verdict;
            let splits = has_ended && next.index < last_verdict && begins_run(next.role);
            has_ended &= !splits;
            !splits
        })
    }
}

impl<'a> Run<'_, 'a> {
    /// The lines with this role that are not yet marked.
    pub fn open(&self, role: Role) -> impl DoubleEndedIterator<Item = &Known<'a>> {
        self.known.iter().filter(move |line| line.role == role && self.page.is_open(line.index))
    }

    pub fn has_role(&self, index: usize) -> bool {
        self.known.binary_search_by_key(&index, |line| line.index).is_ok()
    }

    /// The last line of the verdict.
    pub fn verdict(&self) -> Option<usize> {
        self.open(Role::Verdict).next_back().map(|line| line.index)
    }

    /// Where the next line that `stops` a block lies, after the one at `position` in `known`.
    pub fn next(&self, position: usize, stops: impl Fn(&Known) -> bool) -> usize {
        self.known[position + 1..].iter().find(|line| stops(line)).map_or(self.end, |line| line.index)
    }

    fn read(&self) {
        let reports = report::find(self);
        report::say(self, &reports);
        let verdict = self.verdict();
        printed::read(self, &reports);
        self.read_mentions(&reports, verdict.is_some());
        let suites = if self.dialect.nests { outline::suites(self) } else { FxHashSet::default() };
        let is_printed = |index: usize| {
            self.page.is_open(index)
                && !is_blank(self.page.line(index))
                && !self.has_role(index)
                && !suites.contains(&index)
        };
        let ticks = self.own_passes(self.before(verdict, Role::Passed).collect());
        self.keep_owners(&reports, is_printed);
        self.drop_fillers(verdict.unwrap_or(0), is_printed);
        self.read_starts();
        self.read_results(ticks, verdict);
        self.read_frame(verdict, !reports.is_empty());
        outline::drop_empty_headings(self, &reports, verdict);
        if self.dialect.nests {
            outline::drop_empty_suites(self);
        }
    }

    fn read_mentions(&self, reports: &[Report], has_verdict: bool) {
        let short_name = self.dialect.short_name;
        let mut reported = FxHashSet::default();
        for name in reports.iter().map(|report| short_name(&report.name)) {
            reported.insert(name);
            // In a run that was cut off, equal last words may belong to a test whose report never came.
            let spaces = name.rmatch_indices(' ').take(if has_verdict { MAX_NAME_WORDS } else { 0 });
            reported.extend(spaces.map(|(space, _)| &name[space + 1..]));
        }
        let mut last_gone = None;
        for line in self.known.iter().filter(|line| self.page.is_open(line.index)) {
            let goes = match line.role {
                Role::Failed => reported.contains(short_name(line.name)),
                Role::Echo => last_gone.is_some_and(|gone| gone + 1 == line.index),
                _ => continue,
            };
            if goes {
                self.page.noise(line.index);
                last_gone = Some(line.index);
            } else if line.role == Role::Failed {
                self.keep_bare(line.index, Rank::Name);
            }
        }
    }

    /// Keeps the results that say whose a line of unknown text is.
    fn keep_owners(&self, reports: &[Report], is_printed: impl Fn(usize) -> bool) {
        let page = self.page;
        let first_report = reports.first().map_or(usize::MAX, |report| report.lines().start);
        let is_result = |line: &&Known| matches!(line.role, Role::Passed | Role::AllPassed | Role::Skipped);
        for &Known { index, .. } in self.known.iter().filter(is_result) {
            // Without this line between them, the text below would read as part of a report above.
            let heads_text = is_printed(index + 1)
                && (depth(page.line(index + 1)) > depth(page.line(index)) || index > first_report);
            if heads_text || self.dialect.prints_above_result && is_printed(index.wrapping_sub(1)) {
                page.keep(index, Rank::Detail);
            }
        }
    }

    /// Dots and rules go, unless they touch unknown text and so may be part of it.
    fn drop_fillers(&self, verdict: usize, is_printed: impl Fn(usize) -> bool) {
        let fillers: Vec<usize> = self.open(Role::Filler).map(|line| line.index).filter(|at| *at < verdict).collect();
        for rows in fillers.chunk_by(|a, b| a + 1 == *b) {
            if !is_printed(rows[0].wrapping_sub(1)) && !is_printed(rows[rows.len() - 1] + 1) {
                self.page.noise_all(rows.iter().copied());
            }
        }
    }

    fn read_starts(&self) {
        if self.open(Role::Started).next().is_none() {
            return;
        }
        let is_result = |line: &&Known| {
            matches!(line.role, Role::Passed | Role::AllPassed | Role::Skipped | Role::Failed | Role::Title)
        };
        let ended: FxHashSet<&str> = self.known.iter().filter(is_result).map(|line| line.name).collect();
        for (position, line) in self.known.iter().enumerate().filter(|(_, line)| line.role == Role::Started) {
            let next = line.index + 1;
            let has_output = self.next(position, |_| true) > next && !is_blank(self.page.line(next));
            match (ended.contains(line.name), has_output) {
                (false, _) => self.keep_bare(line.index, Rank::Name),
                (true, true) => self.keep_bare(line.index, Rank::Detail),
                (true, false) => self.page.noise(line.index),
            }
        }
    }

    /// What follows the verdict is another program's, however much it looks like a test.
    fn before(&self, verdict: Option<usize>, role: Role) -> impl Iterator<Item = usize> {
        self.open(role).map(|line| line.index).filter(move |at| *at < verdict.unwrap_or(self.end))
    }

    fn read_results(&self, mut tests: Vec<usize>, verdict: Option<usize>) {
        let page = self.page;
        let within = |role| self.before(verdict, role);
        tests.retain(|index| page.is_open(*index));
        let mut passes: Vec<usize> = tests.iter().copied().chain(within(Role::AllPassed)).collect();
        passes.sort_unstable();
        if keeps_names(page, tests.len()) {
            page.keep_all(passes, Rank::Detail);
        } else if verdict.is_some() || passes.len() >= MIN_UNCOUNTED_PASSES {
            drop_passes(page, &passes, verdict.is_some());
        }
        let skips: Vec<usize> = within(Role::Skipped).collect();
        if keeps_names(page, skips.len()) {
            page.keep_all(skips.iter().copied(), Rank::Detail);
        } else if verdict.is_some() {
            drop_skips(page, &skips);
        }
        skips.into_iter().for_each(|index| self.keep_bare(index, Rank::Detail));
    }

    /// Those `ticks` that are surely the runner's. Any above its first file are another program's, and if there are
    /// more than it counts, nothing says which.
    fn own_passes(&self, mut ticks: Vec<usize>) -> Vec<usize> {
        let first_file = self.known.iter().find(|line| matches!(line.role, Role::File | Role::AllPassed));
        if let Some(file) = first_file.filter(|_| self.dialect.nests) {
            ticks.retain(|index| *index > file.index);
        }
        if self.counted_passes().is_some_and(|count| ticks.len() > count) { Vec::new() } else { ticks }
    }

    /// The sum of the verdict's `3 passed` and `3 passing`, for runners whose ticks could be anyone's.
    fn counted_passes(&self) -> Option<usize> {
        let count = |line: &Known| line.name.split_once(" pass")?.0.rsplit(' ').next()?.parse::<usize>().ok();
        self.open(Role::Verdict).filter(|_| self.dialect.nests).filter_map(count).reduce(usize::saturating_add)
    }

    /// Marks the lines that are about the run, not about a test.
    fn read_frame(&self, verdict: Option<usize>, has_reports: bool) {
        let page = self.page;
        let mut after_verdict = None;
        for line in self.known.iter().filter(|line| page.is_open(line.index)) {
            let is_counted = verdict.is_some_and(|verdict| line.index < verdict);
            match line.role {
                Role::Verdict => {
                    after_verdict = Some(line.index + 1);
                    match line.name == page.line(line.index).trim_ascii() {
                        true => self.keep_bare(line.index, Rank::Name),
                        false => page.shorten(line.index, without_padding(line.name), Rank::Name),
                    }
                }
                Role::Start if is_counted && !(has_reports && self.names_other_folder(line.index)) => {
                    page.noise(line.index);
                }
                Role::Subtotal if is_counted && after_verdict != Some(line.index) => page.noise(line.index),
                Role::Start | Role::Subtotal | Role::Notice => self.keep_bare(line.index, Rank::Name),
                Role::Progress if verdict.is_some() || !page.is_last => page.noise(line.index),
                Role::Chatter => page.noise(line.index),
                _ => {}
            }
        }
    }

    /// The paths in the reports are relative to such a folder.
    fn names_other_folder(&self, index: usize) -> bool {
        let line = self.page.line(index).trim_ascii_end();
        line.contains(" /") && !self.page.cwd.is_some_and(|cwd| line.ends_with(cwd))
    }

    fn keep_bare(&self, index: usize, rank: Rank) {
        self.page.rewrite(index, without_padding(self.page.line(index)), rank);
    }
}

/// A line's indent, which for sbt comes after a tag.
fn depth(line: &str) -> usize {
    indent(line.strip_prefix("[info]").unwrap_or(line))
}
