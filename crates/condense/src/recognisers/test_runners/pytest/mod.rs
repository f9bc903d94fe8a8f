//! pytest, at any verbosity and traceback style.

mod lines;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use self::lines::{
    banner, captured_start, is_argument, is_captured, is_error, is_verdict, marks, outcome, place, section, title,
    without_percent,
};
use crate::formats::chatter;
use crate::formats::test_run::{self, Failure};
use crate::formats::trace::{is_library_path, package_of};
use crate::page::{Fate, Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{consists_of, fits, fits_any, indent, is_blank, squeeze, starts_with_any};

pub const PYTEST: Recogniser = Recogniser {
    name: "pytest",
    reads: "pytest",
    cues: &[
        " test session starts =",
        "= FAILURES =",
        "= ERRORS =",
        " short test summary info ",
        " PASSED",
        "%]\n",
        "\nE   ",
    ],
    programs: &["pytest", "py.test"],
    read,
};

const HEADER: &[&str] = &[
    "platform ",
    "cachedir: ",
    "rootdir: ",
    "configfile: ",
    "testpaths: ",
    "plugins: ",
    "asyncio: ",
    "django: ",
    "hypothesis profile ",
    "benchmark: ",
    "metadata: ",
    "created: ",
    "scheduling tests via ",
];
const HINTS: &[&str] = &["-- Docs: http*", "Hint: make sure your test modules*", "E * Use -v to get more diff"];
/// How the entries of the short summary start, and what may follow the last.
const SUMMARY_STARTS: &[&str] =
    &["FAILED ", "ERROR ", "PASSED ", "SKIPPED ", "XFAIL ", "XPASS ", "RERUN ", "!!!", "==="];
/// Source lines that stay above the failing one.
const CONTEXT_LINES: usize = 2;

fn read(page: &Page) {
    let signs = ["=* test session starts =*", "=* FAILURES =*", "=* ERRORS =*", "*.py::*", "*.py * [*#%]", "*.py:#: *"];
    if !page.knows_tool(&signs) && !page.open().any(|(_, line)| is_verdict(line)) {
        return;
    }
    for (run, verdict) in page.sections(is_verdict) {
        read_run(page, run, verdict.is_some());
        if let Some(index) = verdict {
            let line = page.line(index);
            page.rewrite(index, banner(line, '=').unwrap_or(line), Rank::Name);
        }
    }
}

fn read_run(page: &Page, range: Range<usize>, has_verdict: bool) {
    let banners: Vec<(usize, &str)> =
        page.open_in(range.clone()).filter_map(|(index, line)| Some((index, section(line)?))).collect();
    let ends = banners.iter().map(|(index, _)| *index).chain([range.end]);
    // Behind `| tail` the first section has no banner.
    let starts = [(range.start, "")].into_iter().chain(banners.iter().map(|(index, title)| (index + 1, *title)));
    let sections: Vec<(&str, Range<usize>)> =
        starts.zip(ends).map(|((start, title), end)| (title, start..end)).collect();

    let mut failures = Vec::new();
    for (title, lines) in &sections {
        match *title {
            "FAILURES" | "ERRORS" => failures.extend(find_failures(page, lines.clone())),
            "" if banners.first().is_none_or(|(_, next)| *next != "test session starts") => {
                failures
                    .extend(find_failures(page, lines.clone()).into_iter().filter(|failure| !failure.cause.is_empty()));
            }
            _ => {}
        }
    }
    test_run::say_causes_once(page, &failures, |index| is_argument(page, index));
    for (_, lines) in sections.iter().filter(|(title, _)| *title == "short test summary info") {
        read_summary(page, lines.clone(), &failures);
    }
    failures.iter().for_each(|failure| thin_failure(page, failure));
    test_run::share_room(page, &failures);
    failures.iter().for_each(|failure| keep_failure(page, failure));

    for (title, lines) in sections {
        match title {
            "" | "test session starts" => {
                read_progress(page, lines.clone(), has_verdict, !title.is_empty(), !failures.is_empty())
            }
            "warnings summary" => read_warnings(page, lines.clone()),
            _ => {}
        }
        let Some(index) = lines.start.checked_sub(1).filter(|_| !title.is_empty()) else { continue };
        match title {
            "test session starts" if has_verdict => page.noise(index),
            "short test summary info" if lines.clone().all(|at| is_gone(page, at)) => page.noise(index),
            _ => page.rewrite(index, format!("== {title} =="), Rank::Name),
        }
    }
}

fn is_gone(page: &Page, index: usize) -> bool {
    page.fate(index) == Fate::Noise || is_blank(page.line(index))
}

fn read_progress(page: &Page, range: Range<usize>, has_verdict: bool, has_header: bool, has_reports: bool) {
    let (mut passes, mut dots) = (Vec::new(), Vec::new());
    let header_end = if has_header { page.end_of(range.start, |line| !is_blank(line)) } else { 0 };
    for (index, line) in page.open_in(range) {
        if index < header_end && starts_with_any(line, HEADER) {
            page.noise(index);
        } else if fits_any(line, &["collected # item*", "collecting ... collected # item*"]) {
            if has_verdict { page.noise(index) } else { page.keep(index, Rank::Name) }
        } else if let Some(outcome) = outcome(line) {
            match outcome {
                "PASSED" => passes.push(index),
                "FAILED" | "ERROR" if has_reports && has_verdict => page.noise(index),
                "FAILED" | "ERROR" => page.rewrite(index, unpadded(line), Rank::Name),
                _ => page.rewrite(index, unpadded(line), Rank::Detail),
            }
        } else if let Some(marks) = marks(line) {
            match has_verdict || !marks.contains(['F', 'E']) {
                true => dots.push(index),
                false => page.rewrite(index, squeeze(line), Rank::Name),
            }
        } else if has_verdict
            && line.contains(".py::")
            && !line.trim_end().contains(' ')
            && has_header
            && is_parallel(page)
        {
            // xdist names each test as it starts, and again with its outcome.
            page.noise(index);
        }
    }
    if test_run::keeps_names(page, passes.len()) {
        passes.drain(..).for_each(|index| page.rewrite(index, unpadded(page.line(index)), Rank::Detail));
    }
    passes.append(&mut dots);
    passes.sort_unstable();
    test_run::drop_passes(page, &passes, has_verdict);
}

/// Without the padding before `[ 40%]`. Spaces in a test's parameters stay.
fn unpadded(line: &str) -> String {
    without_percent(line).map_or(line.to_owned(), |rest| format!("{} {}", rest.trim_end(), &line[rest.len()..]))
}

fn is_parallel(page: &Page) -> bool {
    page.lines.iter().take(40).any(|line| line.starts_with("scheduling tests via "))
}

fn find_failures<'a>(page: &Page<'a>, range: Range<usize>) -> Vec<Failure<'a>> {
    let titles: Vec<_> = page.open_in(range.clone()).filter_map(|(index, line)| Some((index, title(line)?))).collect();
    let ends = titles.iter().skip(1).map(|(index, _)| *index).chain([range.end]);
    let failure = |(&(start, name), end): (&(usize, &'a str), usize)| {
        let printed = captured_start(page, start..end)..end;
        let report = &page.lines[start..printed.start];
        let mut cause: String = report.iter().filter(|line| is_error(line)).flat_map(|line| [line, "\n"]).collect();
        if !cause.is_empty() {
            cause.extend(report.iter().rev().find_map(|line| place(line)));
        }
        Failure { name, lines: start..end, cause, printed }
    };
    titles.iter().zip(ends).map(failure).collect()
}

fn thin_failure(page: &Page, failure: &Failure) {
    let Range { start, end } = failure.lines;
    page.rewrite(start, format!("__ {} __", failure.name), Rank::Name);
    let captured = captured_start(page, start..end);
    let mut frame_start = start + 1;
    let mut packages = FxHashSet::default();
    for index in start + 1..captured {
        let line = page.line(index);
        match place(line) {
            // The short style puts a frame's source below its place, the long style above.
            Some(path) if fits(line, "*:#: in *") => {
                let source_end = page.end_of(index + 1, |line| line.starts_with("    ")).min(captured);
                if is_library_path(path, page.cwd)
                    && !packages.insert(package_of(path))
                    && !is_error(page.line(source_end))
                {
                    page.noise_all(index..source_end);
                }
                frame_start = source_end;
            }
            Some(path) => {
                let frame = frame_start.min(index)..index;
                let is_library = is_library_path(path, page.cwd);
                let raised = frame.clone().any(|at| is_error(page.line(at)));
                let failing = thin_long_frame(page, frame, is_library);
                if let Some(failing) = failing.filter(|_| is_library && !packages.insert(package_of(path)) && !raised) {
                    page.noise_all(failing..page.end_of(failing + 1, |line| indent(line) >= 4));
                    page.noise(index);
                }
                frame_start = index + 1;
            }
            None => {}
        }
    }
    for (index, line) in page.open_in(start + 1..captured) {
        let is_rule = line.starts_with("_ _ ") || consists_of(line.trim_start(), "^~");
        if is_rule || fits_any(line, HINTS) {
            page.noise(index);
        }
    }
}

fn keep_failure(page: &Page, failure: &Failure) {
    let Range { start, end } = failure.lines;
    let captured = captured_start(page, start..end);
    for (index, line) in page.open_in(start + 1..captured) {
        page.keep(index, if is_error(line) || place(line).is_some() { Rank::Cause } else { Rank::Detail });
    }
    for (index, line) in page.open_in(captured..end) {
        match banner(line, '-').filter(|_| is_captured(line)) {
            Some(title) => page.rewrite(index, format!("-- {title} --"), Rank::Detail),
            None => page.keep(index, Rank::Detail),
        }
    }
}

/// Arguments, the function's source up to the line marked `>`, and the error; the place follows. Returns that line.
fn thin_long_frame(page: &Page, range: Range<usize>, is_library: bool) -> Option<usize> {
    let failing = range.clone().find(|index| page.line(*index).starts_with("> "))?;
    let source = page.find_in(range.start..failing, |line| indent(line) >= 4 && !is_blank(line));
    for (above, index) in source.iter().rev().enumerate() {
        let is_signature = starts_with_any(page.line(*index).trim_start(), &["def ", "async def ", "@"]);
        if is_library || is_signature || above >= CONTEXT_LINES {
            page.noise(*index);
        }
    }
    if is_library {
        page.noise_all((range.start..failing).filter(|index| is_argument(page, *index)));
    }
    Some(failing)
}

/// A failure that has a report takes its full id from the summary, whose line then goes.
fn read_summary(page: &Page, range: Range<usize>, failures: &[Failure]) {
    let mut reports: FxHashMap<&str, Vec<&Failure>> = FxHashMap::default();
    for failure in failures.iter().rev() {
        let name = ["ERROR at setup of ", "ERROR at teardown of ", "ERROR collecting "]
            .iter()
            .find_map(|kind| failure.name.strip_prefix(kind));
        reports.entry(name.unwrap_or(failure.name)).or_default().push(failure);
    }
    let mut unread: FxHashMap<String, usize> = FxHashMap::default();
    for (_, line) in page.open_in(range.clone()) {
        if let Some(("FAILED" | "ERROR", rest)) = line.split_once(' ') {
            *unread.entry(id_and_name(rest).1).or_default() += 1;
        }
    }
    let passes = page.find_in(range.clone(), |line| fits(line, "PASSED *::*"));
    if !test_run::keeps_names(page, passes.len()) {
        page.noise_all(passes);
    }
    for (index, line) in page.open_in(range.clone()) {
        let Some((word @ ("FAILED" | "ERROR"), rest)) = line.split_once(' ') else { continue };
        let (id, name) = id_and_name(rest);
        let later = *unread.entry(name.clone()).and_modify(|count| *count -= 1).or_default();
        // Behind `| tail`, of tests with one name it is the first that have lost their reports.
        let own = reports.get_mut(name.as_str()).filter(|reports| reports.len() > later);
        let Some(failure) = own.and_then(Vec::pop) else {
            page.keep(index, Rank::Name);
            continue;
        };
        if word == "FAILED" && failure.name == name {
            page.shorten(failure.lines.start, format!("FAILED {id}"), Rank::Name);
        }
        // With `-vv` or in CI the whole message follows. It goes with this line if the report has it, or both stay.
        let message = index + 1..page.end_of(index + 1, |line| !starts_with_any(line, SUMMARY_STARTS)).min(range.end);
        let errors = page.lines[failure.lines.clone()].iter().filter_map(|line| line.strip_prefix('E'));
        let said: FxHashSet<&str> = errors.map(str::trim_start).collect();
        match page.open_in(message.clone()).all(|(_, line)| is_blank(line) || said.contains(line.trim_start())) {
            true => page.noise_all(index..message.end),
            false => page.keep(index, Rank::Name),
        }
    }
}

/// A summary line's `tests/a.py::Cart::adds`, and the `Cart.adds` that heads its report.
fn id_and_name(summary: &str) -> (&str, String) {
    let id = summary.split_once(" - ").map_or(summary, |(id, _)| id);
    (id, id.split_once("::").map_or(id.to_owned(), |(_, name)| name.replace("::", ".")))
}

/// Each warning keeps its place and message. Its source line goes, and all but the first of the tests that met it.
fn read_warnings(page: &Page, range: Range<usize>) {
    let is_warning = |line: &str| fits(line, "  *:#: *: *");
    let is_origin =
        |line: &str| indent(line) == 0 && (line.contains(".py::") || fits_any(line, &["*.py:#", "*.py: # warning*"]));
    for origins in page.find_in(range.clone(), is_origin).chunk_by(|a, b| a + 1 == *b) {
        page.keep(origins[0], Rank::Detail);
        chatter::leave_out(page, &origins[1..], "more test");
    }
    for (index, line) in page.open_in(range) {
        let is_source = line.starts_with("    ") && is_warning(page.above(index)) && is_blank(page.line(index + 1));
        if is_source || fits_any(line, HINTS) {
            page.noise(index);
        } else if is_warning(line) {
            page.keep(index, Rank::Detail);
        }
    }
}
