//! Writes transcripts in Claude Code's format, with figures that a test can add up by hand.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::User;

pub struct Transcript {
    name: String,
    cwd: String,
    pub lines: Vec<Value>,
    /// The time of the next record. Each takes ten seconds.
    pub time: Timestamp,
    pub model: &'static str,
    pub usage: Value,
}

impl Transcript {
    /// `name` is a session, or `SESSION/subagents/agent-ID`.
    pub fn new(cwd: &Path, name: &str) -> Transcript {
        Transcript {
            name: name.to_owned(),
            cwd: cwd.to_str().unwrap().to_owned(),
            lines: Vec::new(),
            time: Timestamp::now() - SignedDuration::from_hours(12),
            model: "claude-haiku-4-5-20251001",
            usage: json!({ "input_tokens": 10, "output_tokens": 100, "cache_creation_input_tokens": 1_000, "cache_read_input_tokens": 20_000 }),
        }
    }

    pub fn record(&mut self, mut record: Value) {
        (record["timestamp"], record["cwd"]) = (json!(self.time), json!(self.cwd));
        self.time += SignedDuration::from_secs(10);
        self.lines.push(record);
    }

    /// One response on two lines, of which the first has only a part of the usage.
    pub fn respond(&mut self, block: Value) {
        let (id, mut early) = (format!("msg_{}_{}", self.name, self.lines.len()), self.usage.clone());
        early["output_tokens"] = json!(1);
        for (block, usage) in [(json!({ "type": "thinking" }), early), (block, self.usage.clone())] {
            let message = json!({ "id": id, "model": self.model, "usage": usage, "content": [block] });
            self.record(json!({ "type": "assistant", "message": message }));
        }
    }

    pub fn say(&mut self) {
        self.respond(json!({ "type": "text", "text": "Done." }));
    }

    /// Returns a time at which the call was running.
    pub fn call(&mut self, tool: &str, input: Value, result: &str) -> Timestamp {
        let id = format!("call_{}_{}", self.name, self.lines.len());
        self.respond(json!({ "type": "tool_use", "id": id, "name": tool, "input": input }));
        let (during, is_error) = (self.time - SignedDuration::from_secs(5), result.starts_with("Exit code"));
        let block = json!({ "type": "tool_result", "tool_use_id": id, "content": result, "is_error": is_error });
        self.record(json!({ "type": "user", "message": { "content": [block] } }));
        during
    }

    pub fn bash(&mut self, command: &str, result: &str) -> Timestamp {
        self.call("Bash", json!({ "command": command }), result)
    }

    pub fn compact(&mut self) {
        self.record(json!({ "type": "system", "subtype": "compact_boundary" }));
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }

    pub fn save(&self, user: &User) {
        self.save_as(user, &format!("{}.jsonl", self.name), &self.text());
    }

    /// Writes any file into this transcript's project folder.
    pub fn save_as(&self, user: &User, name: &str, text: &str) {
        let folder = self.cwd.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        user.write(format!("home/.claude/projects/{folder}/{name}"), text);
    }
}
