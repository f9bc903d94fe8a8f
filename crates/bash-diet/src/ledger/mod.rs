//! The ledger: what each condensed call saved, and each time that the agent went back for what was left out.
//!
//! A call appends one line (`book`) and updates a few small files (`state`). It never reads the ledger, so its cost
//! does not grow with it. No fault here may reach the agent.

pub mod backoff;
pub mod book;
pub mod catch_up;
pub mod entry;
mod gemini_chats;
mod notice;
pub mod pending;
pub mod project;
pub mod rates;
mod recent;
pub mod session;
pub mod state;
pub mod totals;
pub mod trips;

use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;

use self::book::Writer;
use self::entry::{Entry, Event, Origin, Outcome, VERSION, Via};
use self::notice::{Notice, Revisit, Target};
use crate::agents::{Agent, claude};
use crate::call::{Call, Way, shielded};
use crate::recording::Recording;

/// Set for the command with which `doctor` tries the set-up. It is no saving, and no recogniser backs off from it.
pub const TRIAL: &str = "BASH_DIET_TRIAL";

/// A program's name can be any word that the agent typed.
const COMMAND_CHARS: usize = 40;

/// What the model got instead of the raw output.
pub struct Shortened<'a> {
    pub recogniser: &'a str,
    pub chars: u64,
    pub names_log: bool,
}

/// The size of an output.
#[derive(Clone, Copy)]
struct Size {
    bytes: u64,
    chars: u64,
}

/// The recognisers that may only regroup in this repository.
pub fn backed_off(repository: &Path, way: Way) -> Vec<String> {
    if is_counted(way) { backoff::names(repository) } else { Vec::new() }
}

/// Records a call whose output we have seen, if it was condensed or went back to an earlier result.
pub fn record(call: &Call, recording: &mut Recording, status: i32, shortened: Option<Shortened>) {
    let unseen = recording.len() - recording.head().len() as u64;
    let size = Size { bytes: recording.len(), chars: chars(recording.head()) + unseen };
    let log = shortened.as_ref().filter(|result| result.names_log).and_then(|_| recording.log_path());
    let log = log.and_then(Path::file_stem).map(|name| name.to_string_lossy().into_owned());
    tell(call, || {
        let before = || delivered(call, status, size, recording.head());
        let read_back = || Some(shortened.as_ref().map_or_else(before, |result| result.chars));
        // Condensing a log saves nothing: without us, nobody would have opened it.
        revisit(call, read_back).or_else(|| {
            let Shortened { recogniser, chars: after, .. } = *shortened.as_ref()?;
            let end_rescued = call.agent == Agent::Claude && claude::limits::loses_end(call, status, size.bytes);
            let entry = Entry {
                v: VERSION,
                origin: origin(call),
                recogniser: recogniser.to_owned(),
                command: call.command.summary().chars().take(COMMAND_CHARS).collect(),
                log,
                event: Event::Result(Outcome { status, raw: size.chars, before: before(), after, end_rescued }),
            };
            Some(Notice::Condensed { fingerprint: trips::fingerprint(&call.command, &entry.origin.session), entry })
        })
    });
}

/// Records a call whose output passes raw, if it goes back to an earlier result. `ended` is its status and its size
/// in bytes, where those are known.
pub fn record_raw(call: &Call, ended: Option<(i32, u64)>) {
    tell(call, || {
        revisit(call, || ended.map(|(status, bytes)| delivered(call, status, Size { bytes, chars: bytes }, &[])))
    });
}

/// The work that no call waits for, done as a session starts: late entries, and retention.
pub fn maintain() {
    catch_up::run(Duration::from_secs(2 * 24 * 60 * 60));
    book::tidy();
}

/// The number of characters in UTF-8 text, without the blank end that clients drop.
pub fn chars(text: &[u8]) -> u64 {
    text.trim_ascii_end().iter().filter(|byte| !matches!(byte, 0x80..=0xbf)).count() as u64
}

pub fn now() -> Timestamp {
    let now = Timestamp::now();
    Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now)
}

fn is_counted(way: Way) -> bool {
    way != Way::Filter && std::env::var_os(TRIAL).is_none()
}

fn tell(call: &Call, notice: impl FnOnce() -> Option<Notice>) {
    shielded(|| {
        let notice = is_counted(call.way).then(notice)??;
        if matches!(notice, Notice::Revisit(_)) {
            pending::collect();
        }
        let posted = Writer::open().and_then(|writer| notice.post(&writer));
        posted.ok().or_else(|| pending::leave(&notice, &call.logs))
    });
}

fn origin(call: &Call) -> Origin {
    let session = session::from_env(call.agent).unwrap_or_default();
    Origin { time: now(), session, project: call.repository.clone() }
}

fn revisit(call: &Call, read_back: impl FnOnce() -> Option<u64>) -> Option<Notice> {
    let opened = trips::opened_by(&call.command);
    if opened.is_none() && !call.command.wants_raw() {
        return None;
    }
    let origin = origin(call);
    let (via, target) = match opened {
        Some(target) => (Via::Shell, target),
        None => (Via::Raw, Target::Command(trips::fingerprint(&call.command, &origin.session))),
    };
    Some(Notice::Revisit(Revisit { origin, via, target, read_back: read_back() }))
}

/// How many characters of a raw output that begins with `head` the client passes on.
fn delivered(call: &Call, status: i32, size: Size, head: &[u8]) -> u64 {
    let whole = call.agent.delivers_whole(call, status, head) as u64;
    match call.agent == Agent::Claude && !claude::limits::is_error(&call.command, status) {
        true if size.bytes > whole => size.chars.min(claude::limits::PREVIEW),
        _ => size.chars.min(whole),
    }
}
