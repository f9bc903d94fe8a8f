//! Backing off: a recogniser that costs more in a project than it saves there only regroups for a while.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use condense::Credit;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::book::Writer;
use super::rates::Rates;
use super::recent::Recent;
use super::state::State;
use super::totals::Totals;

/// How many of its latest results a recogniser is judged on.
const WINDOW: usize = 20;

/// Fewer results with a return trip are chance. A net that is negative without any comes from results longer than
/// the client's preview, which regrouping alone would not shorten.
const MIN_REVISITED: u64 = 3;

const PAUSE: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Default, Serialize, Deserialize)]
pub struct Pauses {
    project: PathBuf,
    /// One that has ended stays, since the next judgement starts from its end.
    by_recogniser: BTreeMap<Credit, Pause>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pause {
    pub since: Timestamp,
    pub until: Timestamp,
    /// The evidence: how many results were judged, how many the agent went back to, and their net saving.
    pub results: u64,
    pub revisited: u64,
    pub net_chars: i64,
}

impl State for Pauses {
    const FOLDER: &'static str = "backoff";
}

impl Pauses {
    fn in_force(self) -> impl Iterator<Item = BackedOff> {
        let pauses = self.by_recogniser.into_iter().filter(|(_, pause)| pause.until > Timestamp::now());
        pauses.map(move |(recogniser, pause)| BackedOff { project: self.project.clone(), recogniser, pause })
    }
}

/// The recognisers that may only regroup in this project.
pub fn names(project: &Path) -> Vec<Credit> {
    Pauses::load(project).in_force().map(|paused| paused.recogniser).collect()
}

#[derive(Serialize)]
pub struct BackedOff {
    pub project: PathBuf,
    pub recogniser: Credit,
    #[serde(flatten)]
    pub pause: Pause,
}

/// Every pause in force, by project and recogniser.
pub fn all() -> Vec<BackedOff> {
    let mut projects: Vec<Pauses> = Pauses::all(Duration::MAX).collect();
    projects.sort_by(|one, other| one.project.cmp(&other.project));
    projects.into_iter().flat_map(Pauses::in_force).collect()
}

/// Ends a pause now.
pub fn lift(project: &Path, recogniser: &Credit, writer: &Writer) -> io::Result<()> {
    let mut pauses = Pauses::load(project);
    if let Some(pause) = pauses.by_recogniser.get_mut(recogniser) {
        pause.until = Timestamp::now();
    }
    pauses.save(project, writer)
}

/// Judges a recogniser after a return trip to one of its results.
pub(super) fn judge(project: &Path, recogniser: &Credit, recent: &Recent, writer: &Writer) -> io::Result<()> {
    let mut pauses = Pauses::load(project);
    let start = pauses.by_recogniser.get(recogniser).map_or(i64::MIN, |pause| pause.until.as_millisecond());
    let own = recent.results.iter().filter(|result| result.recogniser == *recogniser && result.millisecond >= start);
    let (mut totals, mut revisited) = (Totals::default(), 0);
    for result in own.take(WINDOW) {
        totals.results += 1;
        totals.chars_before += result.before;
        totals.chars_after += result.after;
        totals.return_trips += result.trips;
        totals.chars_read_back += result.read_back;
        revisited += u64::from(result.trips > 0);
    }
    let net_chars = totals.net(Rates::stored().turn_chars());
    // A rule or a window is the user's own choice, and regrouping has nothing to drop to.
    let is_fixed = *recogniser != Credit::Fold && condense::family(recogniser).is_none();
    if is_fixed || revisited < MIN_REVISITED || net_chars >= 0 {
        return Ok(());
    }
    let since = Timestamp::now();
    let pause = Pause { since, until: since + PAUSE, results: totals.results, revisited, net_chars };
    pauses.project = project.to_owned();
    pauses.by_recogniser.insert(recogniser.to_owned(), pause);
    pauses.save(project, writer)
}
