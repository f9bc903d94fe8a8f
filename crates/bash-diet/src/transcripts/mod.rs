//! Claude Code's transcripts, as a stream of what the model wrote and read.
//!
//! No text is held beyond its line. What does grow is about a hundred bytes for each request and call, because a
//! forked session repeats its history in another file and must not be counted twice.

pub mod attachment;
pub mod find;
pub mod line;
mod lines;
pub mod usage;

use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::path::PathBuf;

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

pub use self::attachment::Attachment;
pub use self::find::Transcript;
use self::line::{Author, Block, Line, Record};
pub use self::lines::Lines;
use self::usage::{Context, Requests};

/// A point in a conversation.
#[derive(Clone, Copy)]
pub struct Place {
    pub context: Context,
    /// Requests of that context from this index on come after it.
    pub next_request: usize,
    pub time: Option<Timestamp>,
}

impl Place {
    pub fn start_of(context: Context) -> Place {
        Place { context, next_request: 0, time: None }
    }
}

pub struct ToolCall {
    pub tool: String,
    /// Set for the shell.
    pub command: Option<String>,
    /// Set for a tool that reads or writes one file.
    pub file: Option<String>,
    pub input_bytes: usize,
    pub cwd: Option<String>,
    pub time: Option<Timestamp>,
    /// The request in whose response the model asked for it.
    pub request: Option<usize>,
}

pub struct ToolResult<'a> {
    pub call: ToolCall,
    /// As the model read it.
    pub text: &'a str,
    pub images: usize,
    pub is_error: bool,
    pub time: Option<Timestamp>,
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// A line of a response, before its content. A fork tells of its history's responses again.
    Response,
    Text(Author, &'a str),
    /// One that the user attached.
    Image,
    Thinking {
        bytes: usize,
    },
    Attachment(&'a Attachment),
    /// ToolSearch has loaded these, as the model asked in that request.
    Loaded {
        tools: &'a [String],
        request: Option<usize>,
    },
    Call(&'a ToolCall, &'a serde_json::Value),
    Result(&'a ToolResult<'a>),
    /// Nothing more will come in this context.
    End,
}

#[derive(Clone, Default, Serialize)]
pub struct Counts {
    pub files: u64,
    pub bytes: u64,
    pub unknown_records: u64,
    pub unreadable_lines: u64,
    pub unreadable_files: u64,
    pub responses_without_usage: u64,
    /// The files that have any of the last three.
    pub damaged: Vec<PathBuf>,
}

impl Counts {
    fn faults(&self) -> u64 {
        self.unreadable_lines + self.unreadable_files + self.responses_without_usage
    }
}

#[derive(Default)]
pub struct Scan {
    pub requests: Requests,
    pub counts: Counts,
    /// Older records are passed over.
    since: Option<Timestamp>,
    called: FxHashSet<u64>,
    contexts: u32,
    is_in_subagents_file: bool,
    /// In the current file: by subagent, with the main agent under the empty name.
    lanes: FxHashMap<String, Lane>,
    unanswered: FxHashMap<u64, ToolCall>,
}

#[derive(Clone, Copy)]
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
        self.enter(transcript);
        let faults = self.counts.faults();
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
        if self.counts.faults() > faults {
            self.counts.damaged.push(transcript.path.clone());
        }
        self.unanswered.clear();
        for (_, Lane { context, .. }) in self.lanes.drain() {
            visit(Place { context, next_request: self.requests.all.len(), time: None }, Event::End);
        }
    }

    /// Says which file the lines are from that are pushed next.
    pub fn enter(&mut self, transcript: &Transcript) {
        self.is_in_subagents_file = !transcript.is_main();
    }

    /// Takes one line of the current file.
    pub fn push(&mut self, line: &[u8], visit: &mut impl FnMut(Place, Event)) {
        match line::parse(line) {
            Line::Record(record) if record.time.is_some() && record.time < self.since => {
                let context = self.lane(record.agent.as_deref()).context;
                self.requests.continued.insert(context);
            }
            Line::Record(record) => self.take(*record, visit),
            Line::Bookkeeping => {}
            Line::UnknownType => self.counts.unknown_records += 1,
            Line::Unreadable => self.counts.unreadable_lines += 1,
        }
    }

    fn lane(&mut self, agent: Option<&str>) -> &mut Lane {
        self.lanes.entry(agent.unwrap_or_default().to_owned()).or_insert_with(|| {
            self.contexts += 1;
            let is_main = agent.is_none() && !self.is_in_subagents_file;
            Lane { context: Context { number: self.contexts, is_main }, new_shell_chars: None }
        })
    }

    fn take(&mut self, record: Record, visit: &mut impl FnMut(Place, Event)) {
        let Record { time, cwd, agent, author, response, blocks } = record;
        let (known, Lane { context, mut new_shell_chars }) = (self.requests.all.len(), *self.lane(agent.as_deref()));
        let mut place = Place { context, next_request: known, time };
        let request = response.as_ref().and_then(|it| self.requests.note(it, place, new_shell_chars.unwrap_or(0)));
        if request == Some(known) {
            (new_shell_chars, place.next_request) = (Some(0), known + 1);
        }
        if response.is_some() {
            self.counts.responses_without_usage = self.requests.without_usage.len() as u64;
            visit(place, Event::Response);
        }
        for block in blocks {
            match block {
                Block::Text(text) => {
                    new_shell_chars.take_if(|_| author != Author::Model);
                    visit(place, Event::Text(author, &text));
                }
                Block::Image => visit(place, Event::Image),
                Block::Thinking { bytes } => visit(place, Event::Thinking { bytes }),
                Block::Attachment(attachment) => visit(place, Event::Attachment(&attachment)),
                Block::Call { id, tool, input, input_bytes } if self.called.insert(hash(&id)) => {
                    let command = input["command"].as_str().filter(|_| tool == "Bash").map(str::to_owned);
                    let (file, cwd) =
                        (input["file_path"].as_str().map(str::to_owned), cwd.as_deref().map(str::to_owned));
                    let call = ToolCall { tool: tool.into_owned(), command, file, input_bytes, cwd, time, request };
                    visit(place, Event::Call(&call, &input));
                    self.unanswered.insert(hash(&id), call);
                }
                Block::Call { .. } => {}
                Block::Result { id, text, is_error, images, loaded } => {
                    let call = self.unanswered.remove(&hash(&id));
                    let so_far = new_shell_chars.filter(|_| call.as_ref().is_some_and(|call| call.command.is_some()));
                    new_shell_chars = so_far.map(|chars| chars + text.chars().count() as u64);
                    if !loaded.is_empty() {
                        visit(
                            place,
                            Event::Loaded { tools: &loaded, request: call.as_ref().and_then(|it| it.request) },
                        );
                    }
                    match call {
                        Some(call) => {
                            visit(place, Event::Result(&ToolResult { call, text: &text, images, is_error, time }));
                        }
                        None => visit(place, Event::Text(Author::Earlier, &text)),
                    }
                }
                Block::Compaction => {
                    visit(place, Event::End);
                    self.lanes.remove(agent.as_deref().unwrap_or_default());
                    (place.context, new_shell_chars) = (self.lane(agent.as_deref()).context, None);
                    self.requests.continued.insert(place.context);
                }
            }
        }
        self.lane(agent.as_deref()).new_shell_chars = new_shell_chars;
    }
}

fn hash(id: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(id.as_bytes());
    hasher.finish()
}
