//! A service that logs the same thing over and over. The first and the last time stay.
//!
//! Lines that differ in more than their time are left to the fold, which keeps the rare shapes.

use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{fits, is_log_level, words};

pub const SERVICE_LOG: Recogniser = Recogniser {
    name: "service-log",
    reads: "docker logs, kubectl logs and any log whose lines repeat but for their time",
    cues: &[":0", ":1", ":2", ":3", ":4", ":5"],
    programs: &[],
    read,
};

const MIN_LINES: usize = 5;
/// A log line's own time stands near its start.
const MAX_TIME_OFFSET: usize = 80;

fn read(page: &Page) {
    let mut start = 0;
    while start < page.len() && page.may_leave_out() {
        let text = page.is_open(start).then(|| around_time(page.line(start))).flatten();
        let end = text.map_or(start + 1, |text| page.end_of(start + 1, |line| around_time(line) == Some(text)));
        // Lines that are equal to the last letter are counted without loss.
        if end - start >= MIN_LINES && page.line(start) != page.line(end - 1) && is_log(page, page.line(start)) {
            page.insert(start + 1, format!("[the same {} more times, then:]", end - start - 2), Rank::Unknown);
            page.noise_all(start + 1..end - 1);
        }
        start = end;
    }
}

/// Elsewhere, as in a schedule or a list of durations, the times are the content.
fn is_log(page: &Page, line: &str) -> bool {
    words(line).any(|word| is_log_level(word) || word.eq_ignore_ascii_case("log"))
        || page
            .command
            .programs()
            .any(|program| program.name == "journalctl" || program.args.iter().any(|arg| arg == "logs"))
}

/// The text before and after a line's first `hh:mm:ss`, if there is a message beside it.
fn around_time(line: &str) -> Option<(&str, &str)> {
    const TIME_BYTES: usize = "00:00:00".len();
    let head = &line.as_bytes()[..line.len().min(MAX_TIME_OFFSET)];
    let mut starts = memchr::memchr_iter(b':', head).filter_map(|colon| colon.checked_sub(2));
    let start = starts
        .find(|at| line.get(*at..at + TIME_BYTES).is_some_and(|time| &time[2..3] == ":" && fits(time, "#:#:#")))?;
    let after = &line[start + TIME_BYTES..];
    let after =
        after.strip_prefix(['.', ',']).map_or(after, |rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
    after.contains([' ', '"']).then_some((&line[..start], after))
}
