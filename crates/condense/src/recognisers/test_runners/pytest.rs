//! pytest, at any verbosity and traceback style.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::formats::test_run::{self, Failure};
use crate::formats::trace::is_library_path;
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{consists_of, fits, fits_any, indent, is_blank, is_number, squeeze, starts_with_any};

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
    programs: &[],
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
/// Source lines that stay above the failing one.
const CONTEXT_LINES: usize = 2;

fn read(page: &Page) {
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
            "short test summary info" => page.noise(index),
            _ => page.rewrite(index, format!("== {title} =="), Rank::Name),
        }
    }
}

fn read_progress(page: &Page, range: Range<usize>, has_verdict: bool, has_header: bool, has_reports: bool) {
    let mut passes = Vec::new();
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
                "FAILED" | "ERROR" => page.rewrite(index, squeeze(line), Rank::Name),
                _ => page.rewrite(index, squeeze(line), Rank::Detail),
            }
        } else if let Some(marks) = marks(line) {
            match has_verdict || !marks.contains(['F', 'E']) {
                true => passes.push(index),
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
    test_run::drop_passes(page, &passes, has_verdict);
}

fn is_parallel(page: &Page) -> bool {
    page.lines.iter().take(40).any(|line| line.starts_with("scheduling tests via "))
}

/// The word after the test's id in `-v` output, or before it under xdist.
fn outcome(line: &str) -> Option<&'static str> {
    const OUTCOMES: [&str; 6] = ["PASSED", "FAILED", "ERROR", "SKIPPED", "XFAIL", "XPASS"];
    if line.starts_with("[gw") {
        let word = line.splitn(3, "] ").last()?.split(' ').next()?;
        return OUTCOMES.into_iter().find(|outcome| *outcome == word);
    }
    let line = without_percent(line).unwrap_or(line).trim_end();
    let line = if line.ends_with(')') { line.split_once(" (")?.0 } else { line };
    let (id, word) = line.rsplit_once(' ')?;
    OUTCOMES
        .into_iter()
        .find(|outcome| *outcome == word)
        .filter(|_| id.split(' ').next().is_some_and(|id| id.contains("::")))
}

/// The dots of `tests/test_a.py ..F.s [ 40%]`.
fn marks(line: &str) -> Option<&str> {
    let line = without_percent(line)?.trim_end();
    let marks = line.split_once(' ').map_or(line, |(_, marks)| marks);
    (!marks.is_empty() && consists_of(marks, ".FEsxXR")).then_some(marks)
}

fn without_percent(line: &str) -> Option<&str> {
    let (rest, share) = line.strip_suffix(']')?.rsplit_once('[')?;
    fits_any(share.trim_start(), &["#%", "#/#"]).then_some(rest)
}

fn find_failures<'a>(page: &Page<'a>, range: Range<usize>) -> Vec<Failure<'a>> {
    let titles: Vec<_> = page.open_in(range.clone()).filter_map(|(index, line)| Some((index, title(line)?))).collect();
    let ends = titles.iter().skip(1).map(|(index, _)| *index).chain([range.end]);
    let failure = |(&(start, name), end): (&(usize, &'a str), usize)| {
        let report = &page.lines[start..captured_start(page, start..end)];
        let mut cause: String = report.iter().copied().filter(|line| is_error(line)).collect();
        if !cause.is_empty() {
            cause.extend(report.iter().rev().find_map(|line| place(line)));
        }
        Failure { name, lines: start..end, cause }
    };
    titles.iter().zip(ends).map(failure).collect()
}

fn thin_failure(page: &Page, failure: &Failure) {
    let Range { start, end } = failure.lines;
    page.rewrite(start, format!("__ {} __", failure.name), Rank::Name);
    let captured = captured_start(page, start..end);
    let mut frame_start = start + 1;
    for index in start + 1..captured {
        let line = page.line(index);
        match place(line) {
            // The short style puts a frame's source below its place, the long style above.
            Some(path) if fits(line, "*:#: in *") => {
                let source_end = page.end_of(index + 1, |line| line.starts_with("    ")).min(captured);
                if is_library_path(path, page.cwd) && !is_error(page.line(source_end)) {
                    page.noise_all(index..source_end);
                }
                frame_start = source_end;
            }
            Some(path) => {
                read_long_frame(page, frame_start.min(index)..index, is_library_path(path, page.cwd));
                frame_start = index + 1;
            }
            None => {}
        }
    }
    for (index, line) in page.open_in(start + 1..captured) {
        let is_rule = line.starts_with("_ _ ") || consists_of(line.trim_start(), "^~");
        if is_rule || line.trim_end() == "E" || fits_any(line, HINTS) {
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

/// Arguments, the function's source up to the line marked `>`, and the error; the place follows.
fn read_long_frame(page: &Page, range: Range<usize>, is_library: bool) {
    let Some(failing) = range.clone().find(|index| page.line(*index).starts_with("> ")) else { return };
    let source = page.find_in(range.start..failing, |line| indent(line) >= 4 && !is_blank(line));
    for (above, index) in source.iter().rev().enumerate() {
        let is_signature = starts_with_any(page.line(*index).trim_start(), &["def ", "async def ", "@"]);
        if is_library || is_signature || above >= CONTEXT_LINES {
            page.noise(*index);
        }
    }
    if is_library {
        page.noise_all((range.start..failing).filter(|index| is_argument(page, *index)));
        if !range.clone().any(|index| is_error(page.line(index))) {
            page.noise_all(failing..page.end_of(failing + 1, |line| indent(line) >= 4));
            page.noise(range.end);
        }
    }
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
    for (index, line) in page.open_in(range) {
        let Some((word, rest)) = line.split_once(' ') else { continue };
        match word {
            "PASSED" if rest.contains("::") => page.noise(index),
            "FAILED" | "ERROR" => {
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
                page.noise(index);
            }
            _ => {}
        }
    }
}

/// A summary line's `tests/a.py::Cart::adds`, and the `Cart.adds` that heads its report.
fn id_and_name(summary: &str) -> (&str, String) {
    let id = summary.split_once(" - ").map_or(summary, |(id, _)| id);
    (id, id.split_once("::").map_or(id.to_owned(), |(_, name)| name.replace("::", ".")))
}

/// Each warning keeps its place and message. The tests that met it and its source line go.
fn read_warnings(page: &Page, range: Range<usize>) {
    let is_warning = |line: &str| fits(line, "  *:#: *: *");
    let is_origin =
        |line: &str| indent(line) == 0 && (line.contains(".py::") || fits_any(line, &["*.py:#", "*.py: # warning*"]));
    for (index, line) in page.open_in(range) {
        let is_source = line.starts_with("    ") && is_warning(page.above(index)) && is_blank(page.line(index + 1));
        if is_origin(line) || is_source || fits_any(line, HINTS) {
            page.noise(index);
        } else if is_warning(line) {
            page.keep(index, Rank::Detail);
        }
    }
}

/// The text inside a line such as `==== text ====`.
fn banner(line: &str, fill: char) -> Option<&str> {
    let inner = line.strip_prefix(fill)?.strip_suffix(fill)?;
    inner.trim_matches(fill).strip_prefix(' ')?.strip_suffix(' ')
}

fn section(line: &str) -> Option<&str> {
    const SECTIONS: &[&str] = &[
        "test session starts",
        "FAILURES",
        "ERRORS",
        "warnings summary",
        "short test summary info",
        "PASSES",
        "XFAILURES",
        "XPASSES",
        "tests coverage",
        "slowest *durations",
    ];
    banner(line, '=').filter(|title| fits_any(title, SECTIONS))
}

fn title(line: &str) -> Option<&str> {
    banner(line, '_').filter(|name| !name.starts_with("_ ") && !name.is_empty())
}

fn is_captured(line: &str) -> bool {
    banner(line, '-').is_some_and(|title| title.starts_with("Captured "))
}

/// Where a failure's traceback ends and what the test printed begins.
fn captured_start(page: &Page, failure: Range<usize>) -> usize {
    failure.clone().find(|index| is_captured(page.line(*index))).unwrap_or(failure.end)
}

fn is_error(line: &str) -> bool {
    line.starts_with("E ")
}

/// `net = 100`, as the long style prints a frame's arguments.
fn is_argument(page: &Page, index: usize) -> bool {
    let is_name = |name: &str| !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
    let is_binding = |line: &str| line.split_once(" = ").is_some_and(|(name, _)| is_name(name));
    let after = (index..page.len()).take(20).find(|at| !is_binding(page.line(*at))).unwrap_or(index);
    after > index && is_blank(page.line(after)) && indent(page.line(after + 1)) >= 4
}

/// The `path:line` that starts or ends a frame.
fn place(line: &str) -> Option<&str> {
    let place = line.split_once(": ").map_or_else(|| line.strip_suffix(':'), |(place, _)| Some(place))?;
    let (path, number) = place.rsplit_once(':')?;
    (is_number(number) && indent(line) == 0 && !is_error(line) && (!path.contains(' ') || path.starts_with('<')))
        .then_some(place)
}

fn is_verdict(line: &str) -> bool {
    const COUNTS: &[&str] = &["passed", "failed", "error", "skipped", "deselected", "xfailed", "xpassed", "warning"];
    if !line.starts_with(|c: char| c == '=' || c == 'n' || c.is_ascii_digit()) {
        return false;
    }
    let text = banner(line, '=').unwrap_or(line);
    let counts_tests =
        text.split_once(' ').is_some_and(|(count, rest)| is_number(count) && starts_with_any(rest, COUNTS));
    (counts_tests || text.starts_with("no tests ran")) && fits_any(text, &["* in #s", "* in #s (*)", "* in # seconds"])
}
