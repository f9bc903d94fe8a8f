//! What entered each conversation, by kind and size. Only large items keep a name.

use std::path::Path;

use crate::transcripts::line::Author;
use crate::transcripts::usage::Context;
use crate::transcripts::{Event, Place, ToolCall};
use condense::Command;
use rustc_hash::FxHashMap;

/// The ids and tags around a message, a call or a result.
const FRAME_BYTES: usize = 60;

/// An image costs about as many tokens as this much text.
const IMAGE_BYTES: usize = 4_000;

/// Nothing smaller is named among the most expensive items.
const NAMED_BYTES: usize = 2_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Prefix,
    Attachments,
    /// [`Items::tool`] names the tool.
    Results(u32),
    Thinking,
    Prose,
    ToolInputs,
    UserText,
    /// A compaction's summary, and what a conversation held before the first request that we count.
    Earlier,
    /// Growth of the prompt that nothing in the transcript accounts for.
    Unexplained,
    RewrittenAfterIdle,
    RewrittenOtherwise,
}

/// There are several for each request, so it is kept small.
pub struct Item {
    /// As in [`Place`].
    pub next_request: u32,
    pub part: Part,
    pub bytes: u32,
    pub name: Option<Box<str>>,
}

#[derive(Default)]
pub struct Items {
    /// Each in the order of its conversation.
    pub by_context: FxHashMap<Context, Vec<Item>>,
    tools: Vec<String>,
}

impl Part {
    pub fn is_output(self) -> bool {
        matches!(self, Part::Thinking | Part::Prose | Part::ToolInputs)
    }
}

impl Item {
    pub fn place(&self, context: Context) -> Place {
        Place { context, next_request: self.next_request as usize, time: None }
    }
}

impl Items {
    pub fn visit(&mut self, place: Place, event: Event) {
        let (part, bytes) = match event {
            Event::Text(author, text) => (part_of(author), text.len()),
            Event::Image => (Part::UserText, IMAGE_BYTES),
            Event::Thinking { bytes } => (Part::Thinking, bytes),
            Event::Call(call, _) => (Part::ToolInputs, call.input_bytes),
            Event::Result(result) => {
                (Part::Results(self.tool_index(&result.call.tool)), result.text.len() + result.images * IMAGE_BYTES)
            }
            Event::Attachment(attachment) if attachment.bytes > 0 => (Part::Attachments, attachment.bytes),
            Event::Attachment(_) | Event::Response | Event::Loaded { .. } | Event::End => return,
        };
        let name = (bytes >= NAMED_BYTES).then(|| name_of(event)).flatten().map(String::into_boxed_str);
        let bytes = bytes + if matches!(part, Part::Thinking | Part::Prose) { 1 } else { FRAME_BYTES };
        let item = Item { next_request: place.next_request as u32, part, bytes: bytes as u32, name };
        self.by_context.entry(place.context).or_default().push(item);
    }

    /// The tool whose results a part holds.
    pub fn tool(&self, part: Part) -> Option<&str> {
        let Part::Results(index) = part else { return None };
        Some(&self.tools[index as usize])
    }

    fn tool_index(&mut self, tool: &str) -> u32 {
        let index = self.tools.iter().position(|known| known == tool).unwrap_or_else(|| {
            self.tools.push(tool.to_owned());
            self.tools.len() - 1
        });
        index as u32
    }
}

fn part_of(author: Author) -> Part {
    match author {
        Author::User => Part::UserText,
        Author::Model => Part::Prose,
        Author::Client => Part::Attachments,
        Author::Earlier => Part::Earlier,
    }
}

fn name_of(event: Event) -> Option<String> {
    Some(match event {
        Event::Text(Author::User, _) => "a message from you".to_owned(),
        Event::Text(Author::Client, _) => "the text of a skill or command".to_owned(),
        Event::Call(call, _) => format!("the input of {}", describe(call)),
        Event::Result(result) => describe(&result.call),
        Event::Attachment(attachment) => attachment.name.replace('_', " "),
        _ => return None,
    })
}

/// A command's arguments may be secrets, so only its program and subcommand are named.
fn describe(ToolCall { tool, command, file, cwd, .. }: &ToolCall) -> String {
    match (command, file.as_deref().map(Path::new)) {
        (Some(line), _) => format!("{tool} {}", Command::parse(line).summary()),
        (None, Some(file)) => {
            format!("{tool} {}", cwd.as_ref().and_then(|cwd| file.strip_prefix(cwd).ok()).unwrap_or(file).display())
        }
        (None, None) => tool.clone(),
    }
}
