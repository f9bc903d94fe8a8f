//! Choosing the transcripts for a report, and reading them.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::bail;
use bash_diet::transcripts::find::{self, Transcript};
use bash_diet::transcripts::{Counts, Event, Place, Scan};
use jiff::{SignedDuration, Timestamp};

use super::bill::Bill;
use super::figures::{count, short};
use super::page::{self, Page};
use super::prices::Prices;
use super::progress::Progress;
use crate::ledger::book::Writer;
use crate::ledger::rates::Rates;
use crate::ledger::state::State;
use crate::ledger::{self, project};
use crate::store::home;

const DEFAULT_DAYS: u32 = 30;

/// The rates are taken from this much of the newest transcripts, once a day.
const SAMPLE_BYTES: u64 = 64 << 20;
const SAMPLE_LIFE: SignedDuration = SignedDuration::from_hours(24);

pub fn all() -> Vec<Transcript> {
    find::find(&folder(), None)
}

pub fn of_project(root: &Path) -> Vec<Transcript> {
    find::find(&folder(), Some(root))
}

pub fn folder() -> PathBuf {
    home::claude_dir().join("projects")
}

/// The days and the project that `discover` and `learn` look at.
pub struct Scope {
    pub days: u32,
    /// None for every project.
    pub project: Option<PathBuf>,
}

impl Scope {
    /// Reads `[DAYS] [KEYWORD]` in either order, and says whether the keyword was there.
    pub fn parse(words: &[String], keyword: &str) -> anyhow::Result<(Scope, bool)> {
        let (given, numbers): (Vec<_>, Vec<_>) = words.iter().partition(|word| word.eq_ignore_ascii_case(keyword));
        let days = match numbers.iter().map(|word| word.parse()).collect::<Vec<_>>()[..] {
            [] => DEFAULT_DAYS,
            [Ok(days @ 1..)] => days,
            _ => bail!("give a number of days from 1, `{keyword}`, or both; not `{}`", words.join(" ")),
        };
        Ok((Scope { days, project: Some(project::current()) }, !given.is_empty()))
    }

    pub fn scan(&self, visit: impl FnMut(&Transcript, Place, Event)) -> Scan {
        let since = SystemTime::now().checked_sub(Duration::from_secs(u64::from(self.days) * 24 * 60 * 60));
        let mut transcripts = self.project.as_deref().map_or_else(all, of_project);
        transcripts.retain(|transcript| Some(transcript.modified) >= since);
        scan(&transcripts, since.and_then(|since| since.try_into().ok()), visit)
    }

    pub fn describe(&self) -> String {
        let project = self.project.as_deref().map_or("all projects".to_owned(), page::path);
        format!("{project}, last {}", count(self.days.into(), "day"))
    }
}

pub fn scan(
    transcripts: &[Transcript],
    since: Option<Timestamp>,
    mut visit: impl FnMut(&Transcript, Place, Event),
) -> Scan {
    let (mut scan, mut progress) = (Scan::since(since), Progress::new(transcripts.iter().map(|file| file.size).sum()));
    for transcript in transcripts {
        scan.read(transcript, |done| progress.show(done), |place, event| visit(transcript, place, event));
    }
    scan
}

/// Says what was read, and what of it was skipped.
pub fn note_counts(page: &mut Page, counts: &Counts) {
    let skipped = [
        (counts.unknown_records, "record", " of unknown type"),
        (counts.unreadable_lines, "torn or unreadable line", ""),
        (counts.unreadable_files, "unreadable file", ""),
    ];
    let skipped =
        skipped.iter().filter(|(number, ..)| *number > 0).map(|(number, noun, end)| count(*number, noun) + end);
    let skipped = skipped.reduce(|list, next| format!("{list}, {next}")).map(|list| format!("; skipped {list}"));
    if counts.files == 0 {
        return;
    }
    let read = format!("Read {} ({}B)", count(counts.files, "transcript"), short(counts.bytes));
    page.note(&format!("{read}{}.", skipped.unwrap_or_default()));
}

/// The rates in the user's newest transcripts. They are stored, for status lines and for backing off.
pub fn rates() -> Rates {
    let stored = Rates::stored();
    if stored.own_turn_chars.is_some() && stored.sampled.duration_until(Timestamp::now()) < SAMPLE_LIFE {
        return stored;
    }
    let mut bytes = 0;
    let mut newest = Vec::new();
    for transcript in all().into_iter().rev() {
        bytes += transcript.size;
        newest.push(transcript);
        if bytes >= SAMPLE_BYTES {
            break;
        }
    }
    let requests = scan(&newest, None, |_, _, _| {}).requests;
    let own_chars_per_token = requests.chars_per_token();
    let prices = Prices::load().unwrap_or_else(|_| Prices::built_in());
    let own_turn_chars = own_chars_per_token.and_then(|ratio| Bill::new(&requests, &prices).turn_chars(ratio));
    let rates = Rates { sampled: ledger::now(), own_chars_per_token, own_turn_chars };
    // A report makes no folder for someone who has not installed us.
    if ledger::book::dir().exists() {
        let _ = Writer::open().and_then(|writer| rates.save("", &writer));
    }
    rates
}

/// Says where the characters per token come from.
pub fn describe_ratio(rates: &Rates) -> String {
    let source = match rates.own_chars_per_token {
        Some(_) => "as seen in your transcripts",
        None => "a default until your transcripts show more",
    };
    format!("{:.1} characters a token ({source})", rates.chars_per_token())
}
