//! A failure's report: its message stays whole, with the user's own frames and the source line that failed.
//! Reports with one message are said once, followed by the other tests' names and places.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::crowd::{self, Member};
use super::dialect::{Extent, Role, capture_any, is_rule};
use super::run::Run;
use super::{say_names, without_padding};
use crate::formats::trace;
use crate::page::{Page, Rank};
use crate::text::scan::{fits, indent, is_blank, words};

/// When the result must be cut, a message's lines after these go first, unless a diff marks them.
const HEAD_LINES: usize = 8;
/// Saying a message once must save more than the note costs.
const MIN_SHARED_BYTES: usize = 30;
/// When the other tests' names and places take more than this, only their names are said.
const MAX_LISTED_BYTES: usize = 3_000;
const SUITE_ENDS: &[&str] = &[" › ", " > ", "::", "#"];
const MARGIN: &str = "  ";

pub(super) struct Report<'a> {
    pub name: String,
    /// The `File` line above it: its index, and the file's name.
    pub file: Option<(usize, &'a str)>,
    /// The `Heading` above it.
    heading: &'a str,
    /// How many `Notice` lines come before it. One may start another project's results, so nothing moves across it.
    section: usize,
    /// The title's other words, which may tell a crash from a timeout.
    outcome: Vec<&'a str>,
    /// The title, if it holds the message.
    headline: &'a str,
    title: Range<usize>,
    body: Range<usize>,
    parts: Vec<(usize, Part<'a>)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part<'a> {
    Message,
    /// A frame or a line of source, and the text by which to compare it.
    Place(&'a str),
    Incidental,
}

impl<'a> Report<'a> {
    pub fn lines(&self) -> Range<usize> {
        self.title.start.min(self.body.start)..self.title.end.max(self.body.end)
    }

    fn message_lines(&self, page: &Page<'a>) -> impl Iterator<Item = &'a str> {
        self.parts.iter().filter(|(_, part)| *part == Part::Message).map(|(index, _)| page.line(*index))
    }

    /// The indent that all of the message's lines have.
    fn depth(&self, page: &Page<'a>) -> usize {
        self.message_lines(page).filter(|line| !is_blank(line)).map(indent).min().unwrap_or(0)
    }

    fn message(&self, page: &Page<'a>) -> Vec<&'a str> {
        let depth = self.depth(page);
        self.message_lines(page).map(|line| line.get(depth..).unwrap_or("")).collect()
    }

    fn places(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.parts
            .iter()
            .filter_map(|(index, part)| if let Part::Place(text) = part { Some((*index, *text)) } else { None })
    }

    /// What tells it from a test of the same name elsewhere.
    fn origin(&self) -> &'a str {
        match self.file {
            Some((_, file)) => file,
            None if self.places().next().is_none() => self.heading,
            None => "",
        }
    }
}

pub(super) fn find<'a>(run: &Run<'_, 'a>) -> Vec<Report<'a>> {
    let page = run.page;
    let last_title = run.verdict().filter(|_| !run.dialect.reports_follow_verdict).unwrap_or(run.end);
    let mut reports: Vec<Report> = Vec::new();
    let (mut file, mut heading, mut section, mut floor) = (None, "", 0, 0);
    for (position, line) in run.known.iter().enumerate() {
        if line.index < floor || line.role == Role::Filler || !page.is_open(line.index) {
            continue;
        }
        let room_start = std::mem::replace(&mut floor, line.index + 1);
        match line.role {
            Role::File => file = Some((line.index, line.name)),
            Role::Heading => heading = line.name,
            Role::Notice => section += 1,
            Role::Title | Role::Retry if line.index < last_title => {
                let next = run.next(position, |next| next.role != Role::Filler);
                let room_end = (line.index..next).find(|index| !page.is_open(*index)).unwrap_or(next);
                let Extent { title, body } = (run.dialect.extent)(page, line.index, room_start..room_end);
                let name = match reports.last().filter(|_| line.role == Role::Retry) {
                    Some(attempt) => attempt.name.clone(),
                    None => joined(line.name, &page.lines[title.start + 1..title.end]).trim_end_matches(':').to_owned(),
                };
                let text = page.line(line.index);
                let (before, after) = text.split_once(line.name).unwrap_or_default();
                let outcome = words(before).chain(words(after)).filter(|word| *word != "ms").collect();
                let headline = if run.dialect.title_has_message { text } else { "" };
                let parts = read_body(run, body.clone());
                let report = Report { name, file, heading, section, outcome, headline, title, body, parts };
                floor = report.lines().end;
                reports.push(report);
            }
            _ => {}
        }
    }
    reports
}

fn joined(first: &str, rest: &[&str]) -> String {
    let pieces: Vec<&str> =
        [&first].into_iter().chain(rest).map(|it| it.trim_ascii_start()).filter(|it| !it.is_empty()).collect();
    match pieces[..] {
        [line] => without_padding(line),
        _ => pieces.join(" "),
    }
}

/// Leaves out what says nothing, and sorts the rest.
fn read_body<'a>(run: &Run<'_, 'a>, body: Range<usize>) -> Vec<(usize, Part<'a>)> {
    let (page, dialect) = (run.page, run.dialect);
    let is_edge = |(_, line): &(usize, &str)| is_blank(line) || is_rule(line);
    page.open_in(body.clone()).take_while(is_edge).for_each(|(index, _)| page.noise(index));
    page.open_in(body.clone()).rev().take_while(is_edge).for_each(|(index, _)| page.noise(index));

    let traced: FxHashSet<usize> = trace::thin_report(page, body.clone()).into_iter().collect();
    let mut parts = Vec::new();
    for (index, line) in page.open_in(body) {
        if capture_any(line, dialect.asides).is_some() {
            page.noise(index);
        } else if let Some(place) = capture_any(line, dialect.places) {
            parts.push((index, Part::Place(place)));
        } else if traced.contains(&index) {
            parts.push((index, Part::Place(line.trim_ascii())));
        } else if capture_any(line, dialect.incidental).is_some() {
            parts.push((index, Part::Incidental));
        } else {
            parts.push((index, Part::Message));
        }
    }
    // A blank line within a message may be part of a value. The others are layout.
    let is_text = |(index, part): &(usize, Part)| *part == Part::Message && !is_blank(page.line(*index));
    for message in parts.chunk_by(|a, b| a.0 + 1 == b.0 && a.1 == Part::Message && b.1 == Part::Message) {
        let layout = |part: &&(usize, Part)| part.1 == Part::Message && !is_text(part);
        let edges = message.iter().take_while(layout).chain(message.iter().rev().take_while(layout));
        page.noise_all(edges.map(|(index, _)| *index));
    }
    parts.retain(|(index, _)| page.is_open(*index));
    parts
}

pub(super) fn say<'a>(run: &Run<'_, 'a>, reports: &[Report<'a>]) {
    let page = run.page;
    let mut groups: Vec<Vec<&Report>> = Vec::new();
    let mut by_message = FxHashMap::default();
    let mut bare_title_end = None;
    for report in without_repeats(page, reports) {
        let message = report.message(page);
        // Titles in a row may share the body of the last, which must then stay below them.
        let may_move = !message.is_empty() && bare_title_end != Some(report.title.start);
        bare_title_end = report.parts.is_empty().then_some(report.title.end);
        let group =
            *by_message.entry((message, &report.outcome, report.headline, report.section)).or_insert(groups.len());
        match groups.get_mut(group).filter(|_| may_move) {
            Some(group) => group.push(report),
            None => groups.push(vec![report]),
        }
    }
    let is_shared =
        |group: &[&Report<'a>]| group[0].message(page).concat().len() * (group.len() - 1) > MIN_SHARED_BYTES;
    let mut members = Vec::new();
    for group in &groups {
        let (whole, listed) = group.split_at(if is_shared(group) { 1 } else { group.len() });
        members.extend(whole.iter().map(|it| Member::new(page, page.line(it.title.start).len(), it.body.clone())));
        members.extend(listed.iter().map(|it| Member::new(page, it.name.len(), 0..0)));
    }
    crowd::share_room(page, &members);
    for group in groups {
        let (first, others) = (group[0], &group[1..]);
        say_whole(page, first);
        match is_shared(&group) {
            true => say_others(page, first, others),
            false => others.iter().for_each(|report| say_whole(page, report)),
        }
    }
}

/// Runners say a failure again in a summary, and for each retry.
fn without_repeats<'r, 'a>(page: &Page<'a>, reports: &'r [Report<'a>]) -> Vec<&'r Report<'a>> {
    let title = |report: &Report| page.line(report.title.start).trim_ascii();
    let mut said = FxHashSet::default();
    let is_new = |report: &'r Report<'a>| {
        let places: Vec<&str> = report.places().map(|(_, place)| place).collect();
        let message = (report.headline, report.message(page));
        !report.parts.is_empty() && said.insert((report.section, report.origin(), &report.name, message, places))
    };
    let are_new: Vec<bool> = reports.iter().map(is_new).collect();
    let mut titles: FxHashSet<&str> =
        reports.iter().zip(&are_new).filter(|(_, is_new)| **is_new).map(|(report, _)| title(report)).collect();
    let mut staying = Vec::new();
    for (report, is_new) in reports.iter().zip(are_new) {
        match is_new || report.parts.is_empty() && titles.insert(title(report)) {
            true => staying.push(report),
            false => page.noise_all(report.lines()),
        }
    }
    staying
}

fn say_whole<'a>(page: &Page<'a>, report: &Report<'a>) {
    let Range { start, end } = report.title;
    match report.headline {
        "" => page.rewrite(start, joined("", &page.lines[start..end]), Rank::Name),
        _ => page.keep(start, Rank::Name),
    }
    page.merge_all(start..end);

    for (count, (index, part)) in report.parts.iter().enumerate() {
        let line = page.line(*index);
        match part {
            Part::Message => {
                let rank = if count < HEAD_LINES || line.trim_ascii_start().starts_with(['+', '-']) {
                    Rank::Cause
                } else {
                    Rank::Detail
                };
                page.keep(*index, rank);
            }
            Part::Place(_) => page.rewrite(*index, place_text(line), Rank::Cause),
            Part::Incidental => page.rewrite(*index, [MARGIN, &without_padding(line)].concat(), Rank::Detail),
        }
    }
}

/// A frame or a line of source, without its indent.
fn place_text(line: &str) -> String {
    match line.split_once('|').filter(|_| trace::is_source(line)) {
        Some((number, source)) => format!("{MARGIN}{}| {}", number.trim_ascii_start(), source.trim_ascii()),
        None => [MARGIN, line.trim_ascii()].concat(),
    }
}

fn say_others(page: &Page, first: &Report, others: &[&Report]) {
    let end = first.lines().end;
    page.note(end, format!("same error in {} more:", others.len()));
    others.iter().for_each(|report| page.noise_all(report.lines()));

    let said: FxHashSet<&str> = first.places().map(|(_, place)| place).collect();
    let own_places = |report: &&Report| {
        let places = report.places().filter(|(_, place)| !said.contains(place));
        let mut places: Vec<String> = places.map(|(index, _)| place_text(page.line(index))).collect();
        places.dedup();
        places
    };
    let mut places: Vec<Vec<String>> = others.iter().map(own_places).collect();
    let bytes = others.iter().map(|report| &report.name).chain(places.iter().flatten()).map(String::len).sum::<usize>();
    if bytes > MAX_LISTED_BYTES {
        places.fill(Vec::new());
    }

    let mut bare_names = Vec::new();
    for (report, places) in others.iter().zip(places) {
        let origin = report.origin();
        let name = match origin == first.origin() || places.iter().any(|place| place.contains(origin)) {
            true => report.name.clone(),
            false => format!("{origin}: {}", report.name),
        };
        if places.is_empty() {
            bare_names.push(name);
        } else {
            page.insert(end, [MARGIN, &name].concat(), Rank::Name);
            places.iter().for_each(|place| page.insert(end, [MARGIN, place].concat(), Rank::Detail));
        }
    }
    match bytes > MAX_LISTED_BYTES {
        true => say_names_by_suite(page, end, &bare_names),
        false if bare_names.is_empty() => {}
        false => say_names(page, end, &bare_names.iter().map(String::as_str).collect::<Vec<_>>()),
    }
}

/// Says a suite once above its tests' names, without the line and column at which each test starts.
fn say_names_by_suite(page: &Page, before: usize, names: &[String]) {
    let split = |name| {
        let (suite, test) = SUITE_ENDS.iter().find_map(|end| str::rsplit_once(name, end)).unwrap_or(("", name));
        let words = suite.split(' ').map(|word| word.split(':').next().filter(|_| fits(word, "*:#:#")).unwrap_or(word));
        (words.collect::<Vec<_>>().join(" "), test)
    };
    let mut names: Vec<(String, &str)> = names.iter().map(String::as_str).map(split).collect();
    names.sort_by(|a, b| a.0.cmp(&b.0));
    for tests in names.chunk_by(|a, b| a.0 == b.0) {
        if !tests[0].0.is_empty() {
            page.insert(before, format!(" {}:", tests[0].0), Rank::Name);
        }
        say_names(page, before, &tests.iter().map(|(_, test)| *test).collect::<Vec<_>>());
    }
}
