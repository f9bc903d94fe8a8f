//! Takes one page from bytes to marked lines: cleans it, separates its streams and wakes the recognisers.

use crate::Options;
use crate::command::Command;
use crate::page::{Owner, Page};
use crate::recognisers::{self, Recogniser};
use crate::text::cues::Haystack;
use crate::text::streams::{self, Stream};
use crate::text::{self, terminal};

/// The real limit depends on the exit status, so it is known only for the last page.
const USUAL_CLIENT_LIMIT: usize = 10_000;

pub struct Reader {
    pub command: Command,
    pub options: Options,
    pub client_limit: usize,
    /// The log's number for the next page's first line.
    next_line: u64,
    /// The recognisers that claimed lines of the previous page.
    awake: Vec<Owner>,
    /// Whether cleaning alone has left something out.
    pub lost_text: bool,
}

impl Reader {
    pub fn new(command: &Command, options: &Options) -> Self {
        Self {
            command: command.clone(),
            options: options.clone(),
            client_limit: USUAL_CLIENT_LIMIT,
            next_line: 1,
            awake: Vec::new(),
            lost_text: false,
        }
    }

    pub fn is_at_start(&self) -> bool {
        self.next_line == 1
    }

    /// Hands each of the page's streams to `on_stream`, marked.
    pub fn read(&mut self, bytes: &[u8], is_last: bool, has_log: bool, mut on_stream: impl FnMut(&Stream, &Page)) {
        let may_drop_stamps = has_log && !self.options.has_backed_off(recognisers::CI_LOGS);
        let mut text = String::from_utf8_lossy(bytes);
        if may_drop_stamps && let Some(plain) = streams::without_spelled_colour(&text) {
            text = plain.into();
        }
        let screen = (!terminal::is_plain(&text)).then(|| terminal::Screen::play(&text, self.next_line));
        let lines = screen.as_ref().map_or_else(|| text::lines(&text, self.next_line), terminal::Screen::lines);
        self.lost_text |= screen.as_ref().is_some_and(terminal::Screen::lost_words);

        let may_leave_out = has_log && !self.command.selects_lines();
        let mut claimers = Vec::new();
        for stream in streams::split(lines, may_drop_stamps) {
            self.lost_text |= stream.lost_stamps;
            let texts = stream.lines.iter().map(|line| line.text).collect();
            let page = Page::new(texts, self, is_last);
            self.recognise(&page, may_leave_out, &mut claimers);
            on_stream(&stream, &page);
        }
        self.awake = claimers;
        self.next_line += memchr::memchr_iter(b'\n', bytes).count() as u64;
    }

    /// Those already awake go first, so that in a long run cues are sought only in the few lines that they leave.
    fn recognise(&self, page: &Page, may_leave_out: bool, claimers: &mut Vec<Owner>) {
        let mut offer = |owner: Owner, recogniser: &Recogniser| {
            let backed_off = self.options.has_backed_off(recogniser.name);
            if page.offer(owner, may_leave_out && !backed_off, recogniser.read) && !claimers.contains(&owner) {
                claimers.push(owner);
            }
        };
        let registry = || (0..).zip(recognisers::all());
        for (owner, recogniser) in registry().filter(|(owner, _)| self.awake.contains(owner)) {
            offer(owner, recogniser);
        }

        let open_text = Haystack::new(page.open().map(|(_, line)| line));
        for (owner, recogniser) in registry().filter(|(owner, _)| !self.awake.contains(owner)) {
            if self.command.runs(recogniser.programs) || recogniser.cues.iter().any(|cue| open_text.contains(cue)) {
                offer(owner, recogniser);
            }
        }
    }
}
