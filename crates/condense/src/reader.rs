//! Takes one page from bytes to marked lines: cleans it, separates its strands and wakes the recognisers.

use crate::command::Command;
use crate::credit::Credit;
use crate::delivery::Unit;
use crate::page::{Offer, Owner, Page, Position, Setting};
use crate::recognisers::{self, Recogniser};
use crate::text::cues::Haystack;
use crate::text::strands::{self, Strand};
use crate::text::{self, Line, terminal};

/// The real limit depends on the exit status, so it is known only for the last page.
const USUAL_CLIENT_LIMIT: usize = 10_000;

pub struct Reader {
    pub command: Command,
    cwd: Option<String>,
    /// The recognisers that may leave nothing out.
    pub regroup_only: Vec<Credit>,
    has_log: bool,
    pub client_limit: usize,
    pub unit: Unit,
    is_over_limit: bool,
    /// The log's number for the next page's first line.
    next_line: u64,
    /// The recognisers that claimed lines of the previous page.
    awake: Vec<Owner>,
    /// Whether cleaning alone has left something out.
    pub lost_text: bool,
}

impl Reader {
    pub fn new(command: &Command, cwd: Option<&str>, regroup_only: &[Credit]) -> Self {
        Self {
            command: command.clone(),
            cwd: cwd.map(str::to_owned),
            regroup_only: regroup_only.to_vec(),
            has_log: true,
            client_limit: USUAL_CLIENT_LIMIT,
            unit: Unit::Utf16,
            is_over_limit: true,
            next_line: 1,
            awake: Vec::new(),
            lost_text: false,
        }
    }

    /// A reader for the same output from its start, which leaves nothing out.
    pub fn again_without_log(&self) -> Self {
        let fresh = Self::new(&self.command, self.cwd.as_deref(), &self.regroup_only);
        Self { has_log: false, client_limit: self.client_limit, unit: self.unit, ..fresh }
    }

    /// Whether a log will hold what is left out.
    pub fn has_log(&self) -> bool {
        self.has_log
    }

    fn has_backed_off(&self, credit: Credit) -> bool {
        self.regroup_only.contains(&credit)
    }

    pub fn is_at_start(&self) -> bool {
        self.next_line == 1
    }

    /// Hands each of the page's strands to `on_strand`, marked.
    pub fn read(&mut self, bytes: &[u8], position: Position, mut on_strand: impl FnMut(&Strand, &Page)) {
        let mut text = String::from_utf8_lossy(bytes);
        let is_whole_output = self.is_at_start() && position == Position::Last;
        self.is_over_limit = !is_whole_output || self.unit.size(&text) > self.client_limit;
        // .NET programs write times as a CI runner does.
        let may_be_ci_log = self.is_over_limit || self.command.runs(&["gh"]) || text.contains("##[group]");
        let may_drop_stamps = may_be_ci_log && self.has_log && !self.has_backed_off(recognisers::CI_LOGS);
        if may_drop_stamps && let Some(plain) = strands::without_spelled_colour(&text) {
            text = plain.into();
        }
        let screen = (!terminal::is_plain(&text)).then(|| terminal::Screen::play(&text, self.next_line));
        let lines = screen.as_ref().map_or_else(|| text::lines(&text, self.next_line), terminal::Screen::lines);
        self.lost_text |= screen.as_ref().is_some_and(terminal::Screen::lost_words);

        let mut claimers = Vec::new();
        for strand in self.separate(lines, may_drop_stamps, position) {
            self.lost_text |= strand.lost_stamps;
            let page = self.recognised(&strand, position, &mut claimers);
            on_strand(&strand, &page);
        }
        self.awake = claimers;
        self.next_line += memchr::memchr_iter(b'\n', bytes).count() as u64;
    }

    /// A logger's tag looks like a task's prefix, and its lines belong where they were printed. So a prefix counts
    /// only if a recogniser knows what follows it. Output of several pages is not read twice to find that out.
    fn separate<'a>(&self, lines: Vec<Line<'a>>, may_drop_stamps: bool, position: Position) -> Vec<Strand<'a>> {
        let mut tasks = strands::prefixes(&lines, may_drop_stamps);
        if !tasks.is_empty() && self.is_at_start() && position == Position::Last {
            let is_known = |strand: &&Strand| {
                let mut claimers = Vec::new();
                self.recognised(strand, position, &mut claimers);
                !claimers.is_empty()
            };
            let trial = strands::split(lines.clone(), &tasks, may_drop_stamps);
            let known = trial.iter().filter(|strand| !strand.label.task.is_empty()).filter(is_known);
            tasks = known.filter_map(|strand| tasks.get(strand.label.task.as_str()).copied()).collect();
        }
        strands::split(lines, &tasks, may_drop_stamps)
    }

    fn setting(&self, position: Position) -> Setting<'_> {
        let (command, cwd) = (&self.command, self.cwd.as_deref());
        Setting {
            command,
            cwd,
            is_first: self.is_at_start(),
            position,
            client_limit: self.client_limit,
            is_over_limit: self.is_over_limit,
        }
    }

    /// Those already awake go first, so that in a long run cues are sought only in the few lines that they leave.
    fn recognised<'a>(&'a self, strand: &Strand<'a>, position: Position, claimers: &mut Vec<Owner>) -> Page<'a> {
        let page = Page::new(strand.lines.iter().map(|line| line.text).collect(), self.setting(position));
        let may_leave_out = self.has_log && !self.command.selects_lines();
        let mut offer = |owner: Owner, recogniser: &Recogniser, is_expected: bool| {
            let may_leave_out = may_leave_out && !self.has_backed_off(Credit::recogniser(recogniser.name));
            if page.offer(Offer { owner, may_leave_out, is_expected }, recogniser.read) && !claimers.contains(&owner) {
                claimers.push(owner);
            }
        };
        let registry = || (0..).zip(recognisers::all());
        for (owner, recogniser) in registry().filter(|(owner, _)| self.awake.contains(owner)) {
            offer(owner, recogniser, true);
        }

        let open_text = Haystack::new(page.open().map(|(_, line)| line));
        for (owner, recogniser) in registry().filter(|(owner, _)| !self.awake.contains(owner)) {
            let is_named = self.command.runs(recogniser.programs);
            if is_named || recogniser.cues.iter().any(|cue| open_text.contains(cue)) {
                offer(owner, recogniser, is_named);
            }
        }
        page
    }
}
