//! Sessions whose usage follows from their text, as a real one's does.

use jiff::SignedDuration;
use serde_json::{Value, json};

use super::User;
use super::transcript::Transcript;

pub const PREFIX: u64 = 20_000;
pub const OUTPUT: u64 = 100;

/// A conversation with a cache that never misses unless it is told to.
pub struct Session {
    pub transcript: Transcript,
    cached: u64,
    prompt: u64,
    pub caches_for_an_hour: bool,
}

impl Session {
    pub fn new(user: &User, name: &str) -> Session {
        let transcript = Transcript::new(&user.project, name);
        Session { transcript, cached: 0, prompt: PREFIX, caches_for_an_hour: false }
    }

    /// A request whose response calls `tool`. The result takes a token for each 2.4 characters.
    pub fn call(&mut self, tool: &str, input: Value, result: &str) {
        let written = self.prompt - self.cached;
        self.transcript.usage = json!({
            "output_tokens": OUTPUT, "cache_creation_input_tokens": written, "cache_read_input_tokens": self.cached,
            "cache_creation": { "ephemeral_1h_input_tokens": written * u64::from(self.caches_for_an_hour) },
        });
        self.transcript.call(tool, input, result);
        self.cached = self.prompt;
        self.prompt += OUTPUT + (result.len() as u64 + 60) * 10 / 24;
    }

    pub fn read(&mut self, file: &str, tokens: usize) {
        self.call("Read", json!({ "file_path": file }), &"x".repeat(tokens * 24 / 10));
    }

    pub fn work(&mut self, requests: usize) {
        (0..requests).for_each(|_| self.call("Edit", json!({}), "ok"));
    }

    pub fn pause(&mut self, minutes: i64) {
        self.transcript.time += SignedDuration::from_mins(minutes);
        if minutes > if self.caches_for_an_hour { 60 } else { 5 } {
            self.cached = 0;
        }
    }

    pub fn attach(&mut self, attachment: Value) {
        self.transcript.record(json!({ "type": "attachment", "attachment": attachment }));
    }

    pub fn list_skills(&mut self, names: &[&str]) {
        self.attach(json!({ "type": "skill_listing", "content": listing(names) }));
    }

    /// Each tool's definition has 1,000 characters.
    pub fn offer_tools(&mut self, names: &[&str]) {
        let tools: Vec<Value> = names.iter().map(|name| json!({ "name": name, "schema": "d".repeat(998) })).collect();
        self.attach(json!({ "type": "prompt_snapshot", "tools": tools }));
    }

    pub fn load(&mut self, tool: &str) {
        self.call("ToolSearch", json!({ "query": tool }), "");
        let result = &mut self.transcript.lines.last_mut().unwrap()["message"]["content"][0];
        result["content"] = json!([{ "type": "tool_reference", "tool_name": tool }]);
    }

    pub fn save(&self, user: &User) {
        self.transcript.save(user);
    }
}

/// Each entry has 300 characters after its first sentence.
pub fn listing(names: &[&str]) -> String {
    let entries: Vec<String> = names.iter().map(|name| format!("- {name}: Does it.{}", " More".repeat(60))).collect();
    entries.join("\n")
}
