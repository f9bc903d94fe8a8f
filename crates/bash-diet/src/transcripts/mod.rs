//! Claude Code's transcripts, as a stream of what the model wrote and read.
//!
//! No text is held beyond its line. What does grow is about a hundred bytes for each request and call, because a
//! forked session repeats its history in another file and must not be counted twice.

pub mod find;
pub mod line;
pub mod lines;
pub mod usage;

use std::hash::{DefaultHasher, Hasher};
use std::io;

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use self::find::Transcript;
use self::line::{Block, Line, Record};
use self::lines::Lines;
use self::usage::{Context, Requests};

/// A point in a conversation.
#[derive(Clone, Copy)]
pub struct Place {
    pub context: Context,
    /// Requests of that context from this index on come after it.
    pub next_request: usize,
}

pub struct ToolCall {
    pub tool: String,
    /// Set for the shell.
    pub command: Option<String>,
    pub cwd: Option<String>,
    pub time: Option<Timestamp>,
    /// The request in whose response the model asked for it.
    pub request: Option<usize>,
}

pub struct ToolResult<'a> {
    pub call: ToolCall,
    /// As the model read it.
    pub text: &'a str,
    pub is_error: bool,
    pub time: Option<Timestamp>,
}

pub enum Event<'a> {
    /// A prompt, the model's prose, or a result that was counted in another file.
    Text(&'a str),
    Call(&'a ToolCall, &'a serde_json::Value),
    Result(&'a ToolResult<'a>),
    /// Nothing more will come in this context.
    End,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Counts {
    pub files: u64,
    pub bytes: u64,
    pub unknown_records: u64,
    pub unreadable_lines: u64,
    pub unreadable_files: u64,
}

#[derive(Default)]
pub struct Scan {
    pub requests: Requests,
    pub counts: Counts,
    /// Older records are passed over.
    since: Option<Timestamp>,
    called: FxHashSet<u64>,
    contexts: u32,
    /// In the current file: by subagent, with the main agent under the empty name.
    lanes: FxHashMap<String, Lane>,
    unanswered: FxHashMap<u64, ToolCall>,
}

struct Lane {
    context: Context,
    /// Since the last request; None once other text has come too.
    new_shell_chars: Option<u64>,
}

impl ToolResult<'_> {
    /// A shell call's status and output. None for another tool, or a command that was denied or interrupted.
    pub fn shell_output(&self) -> Option<(i32, &str)> {
        self.call.command.as_ref()?;
        if !self.is_error {
            return Some((0, self.text));
        }
        let rest = self.text.trim_start_matches("Error: ").strip_prefix("Exit code ")?;
        let (status, output) = rest.split_once('\n').unwrap_or((rest, ""));
        Some((status.trim().parse().ok()?, output))
    }
}

impl Scan {
    pub fn since(since: Option<Timestamp>) -> Scan {
        Scan { since, ..Scan::default() }
    }

    /// Streams one file to `visit`. `progress` is told the bytes read so far, of all files.
    pub fn read(
        &mut self,
        transcript: &Transcript,
        mut progress: impl FnMut(u64),
        mut visit: impl FnMut(Place, Event),
    ) {
        let mut read = || -> io::Result<()> {
            let (mut lines, start) = (Lines::open(&transcript.path, 0)?, self.counts.bytes);
            while let Some(line) = lines.read()? {
                self.push(line, &mut visit);
                self.counts.bytes = start + lines.offset;
                progress(self.counts.bytes);
            }
            Ok(())
        };
        let failed = read().is_err();
        self.counts.files += 1;
        self.counts.unreadable_files += u64::from(failed);
        self.unanswered.clear();
        for (_, Lane { context, .. }) in self.lanes.drain() {
            visit(Place { context, next_request: self.requests.all.len() }, Event::End);
        }
    }

    /// Takes one line of the current file.
    pub fn push(&mut self, line: &[u8], visit: &mut impl FnMut(Place, Event)) {
        match line::parse(line) {
            Line::Record(record) if record.time.is_some() && record.time < self.since => {}
            Line::Record(record) => self.take(*record, visit),
            Line::Bookkeeping => {}
            Line::UnknownType => self.counts.unknown_records += 1,
            Line::Unreadable => self.counts.unreadable_lines += 1,
        }
    }

    fn take(&mut self, Record { time, cwd, agent, response, blocks }: Record, visit: &mut impl FnMut(Place, Event)) {
        let mut new_lane = || {
            self.contexts += 1;
            Lane { context: Context(self.contexts), new_shell_chars: None }
        };
        let lane = self.lanes.entry(agent.unwrap_or_default().into_owned()).or_insert_with(&mut new_lane);
        let known = self.requests.all.len();
        let request =
            response.map(|response| self.requests.note(&response, lane.context, lane.new_shell_chars.unwrap_or(0)));
        if request == Some(known) {
            lane.new_shell_chars = Some(0);
        }
        for block in blocks {
            let place = Place { context: lane.context, next_request: self.requests.all.len() };
            match block {
                Block::Text(text) => {
                    lane.new_shell_chars.take_if(|_| request.is_none());
                    visit(place, Event::Text(&text));
                }
                Block::Call { id, tool, input } if self.called.insert(hash(&id)) => {
                    let command = input["command"].as_str().filter(|_| tool == "Bash").map(str::to_owned);
                    let cwd = cwd.as_deref().map(str::to_owned);
                    let call = ToolCall { tool: tool.into_owned(), command, cwd, time, request };
                    visit(place, Event::Call(&call, &input));
                    self.unanswered.insert(hash(&id), call);
                }
                Block::Call { .. } => {}
                Block::Result { id, text, is_error } => {
                    let call = self.unanswered.remove(&hash(&id));
                    let so_far =
                        lane.new_shell_chars.filter(|_| call.as_ref().is_some_and(|call| call.command.is_some()));
                    lane.new_shell_chars = so_far.map(|chars| chars + text.chars().count() as u64);
                    match call {
                        Some(call) => visit(place, Event::Result(&ToolResult { call, text: &text, is_error, time })),
                        None => visit(place, Event::Text(&text)),
                    }
                }
                Block::Compaction => {
                    visit(place, Event::End);
                    *lane = new_lane();
                }
            }
        }
    }
}

fn hash(id: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(id.as_bytes());
    hasher.finish()
}
