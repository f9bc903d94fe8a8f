//! Finds the return trips by Read and Grep that only the transcripts show, as when mods are turned off.

use std::collections::HashMap;
use std::io;
use std::time::Duration;

use crate::transcripts::Lines;
use crate::transcripts::Transcript;
use crate::transcripts::line::{self, Block, Line};
use memchr::memmem::Finder;

use super::progress::Progress;
use super::{gemini_chats, sources};
use crate::ledger::trips::Searched;
use crate::ledger::{self, Origin, Session, State, Via, Writer, pending, trips};

/// A Read or Grep whose result is still to come.
struct Opening {
    offset: u64,
    via: Via,
    path: String,
}

/// Brings the ledger up to date for the sessions that had a condensed call within `age`.
pub fn run(age: Duration) {
    pending::collect();
    gemini_chats::catch_up(age);
    let sessions: HashMap<String, Session> = Session::all(age).map(|session| (session.id.clone(), session)).collect();
    if sessions.is_empty() || Writer::open().is_err() {
        return;
    }
    let grown = |transcript: Transcript| {
        let session = sessions.get(&transcript.session)?;
        let Searched(offset) = Searched::load(&transcript.path);
        (offset < transcript.size).then_some((transcript, session, offset))
    };
    let work: Vec<_> = sources::all().into_iter().filter_map(grown).collect();
    let mut progress = Progress::new(work.iter().map(|(transcript, _, offset)| transcript.size - offset).sum());
    let mut done = 0;
    for (transcript, session, offset) in work {
        let _ =
            search(&transcript, session, offset).and_then(|end| Searched(end).save(&transcript.path, &Writer::open()?));
        done += transcript.size - offset;
        progress.show(done);
    }
}

/// Records the trips from `offset` on, and returns where to go on next time.
fn search(transcript: &Transcript, session: &Session, mut offset: u64) -> io::Result<u64> {
    let (mut lines, hint) = (Lines::open(&transcript.path, offset)?, Finder::new("/bash-diet"));
    let mut openings: HashMap<String, Opening> = HashMap::new();
    while let Some(line) = lines.read()?.filter(|line| line.ends_with(b"\n")) {
        if (!openings.is_empty() || hint.find(line).is_some())
            && let Line::Record(record) = line::parse(line)
        {
            for block in record.blocks {
                match block {
                    Block::Call { id, tool, input, .. } => {
                        let (via, key) = match &*tool {
                            "Read" => (Via::Read, "file_path"),
                            "Grep" => (Via::Grep, "path"),
                            _ => continue,
                        };
                        let path = input[key].as_str().unwrap_or_default().to_owned();
                        openings.insert(id.into_owned(), Opening { offset, via, path });
                    }
                    Block::Result { id, text, .. } => {
                        let Some(Opening { via, path, .. }) = openings.remove(&*id) else { continue };
                        let time = record.time.unwrap_or_else(ledger::now);
                        let origin = Origin { time, session: session.id.clone(), project: session.project.clone() };
                        trips::record_opened(origin, &id, via, &path, ledger::chars(text.as_bytes()))?;
                    }
                    _ => {}
                }
            }
        }
        offset = lines.offset;
    }
    Ok(openings.values().map(|opening| opening.offset).min().unwrap_or(offset))
}
