//! Which strings of a shell result the agent went on to use, and whether our result would have held them.
//!
//! A string counts if it is distinctive, is new to the conversation, and turns up in one of the next three calls.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Serialize;
use serde_json::Value;

const NEXT_CALLS: u8 = 3;
const MIN_LEN: usize = 6;

const IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-');
        byte += 1;
    }
    table
};

/// The size of the Bloom filter of strings seen. At the 100,000 of a full context, about one in 250 is wrongly "seen".
const SEEN_BITS: usize = 1 << 22;

/// A full filter would take every string for seen, so it starts again after this many.
const SEEN_CAPACITY: usize = 400_000;

/// Results that no call follows must not pile up.
const MAX_WAITING: usize = 64;

#[derive(Default, Serialize)]
pub struct Survival {
    pub used: u64,
    /// Those that came from output which we would have changed.
    pub used_from_changed: u64,
    pub lost: u64,
    /// The requests whose calls gave those results.
    #[serde(skip)]
    pub lost_from: FxHashSet<usize>,
}

/// Follows one context.
pub struct Watch {
    seen: Vec<u64>,
    seen_count: usize,
    waiting: Vec<Waiting>,
}

struct Waiting {
    fresh: FxHashSet<u64>,
    /// What the model would have read instead, if anything.
    result: Option<String>,
    /// Calls of the same response were written before the output existed.
    request: Option<usize>,
    calls_left: u8,
}

impl Default for Watch {
    fn default() -> Watch {
        Watch { seen: vec![0; SEEN_BITS / 64], seen_count: 0, waiting: Vec::new() }
    }
}

impl Watch {
    pub fn text(&mut self, text: &str) {
        for word in distinctive(text) {
            self.is_new(hash(word));
        }
    }

    pub fn output(&mut self, output: &str, result: Option<String>, request: Option<usize>) {
        let fresh = distinctive(output).map(hash).filter(|word| self.is_new(*word)).collect();
        if self.waiting.len() == MAX_WAITING {
            self.waiting.remove(0);
        }
        self.waiting.push(Waiting { fresh, result, request, calls_left: NEXT_CALLS });
    }

    pub fn call(&mut self, input: &Value, request: Option<usize>, survival: &mut Survival) {
        let is_earlier = |waiting: &&mut Waiting| request.is_none() || waiting.request != request;
        for word in texts(input).into_iter().flat_map(distinctive) {
            let key = hash(word);
            for waiting in self.waiting.iter_mut().filter(is_earlier) {
                if waiting.fresh.remove(&key) {
                    survival.used += 1;
                    survival.used_from_changed += u64::from(waiting.result.is_some());
                    if waiting.result.as_ref().is_some_and(|result| !result.contains(word)) {
                        survival.lost += 1;
                        survival.lost_from.extend(waiting.request);
                    }
                }
            }
            self.is_new(key);
        }
        self.waiting.iter_mut().filter(is_earlier).for_each(|waiting| waiting.calls_left -= 1);
        self.waiting.retain(|waiting| waiting.calls_left > 0);
    }

    /// Marks a string as seen, and says whether it was not before.
    fn is_new(&mut self, hash: u64) -> bool {
        if self.seen_count == SEEN_CAPACITY {
            self.seen.fill(0);
            self.seen_count = 0;
        }
        // Both bits lie in one word, so that a look-up misses the cache once at most.
        let (word, bits) =
            (&mut self.seen[hash as usize % (SEEN_BITS / 64)], (1 << (hash >> 58)) | (1 << ((hash >> 52) & 63)));
        let is_new = *word & bits != bits;
        *word |= bits;
        self.seen_count += usize::from(is_new);
        is_new
    }
}

fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(fields) => fields.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

fn hash(word: &str) -> u64 {
    FxBuildHasher.hash_one(word)
}

/// Names, numbers and the parts of paths: runs of six characters or more that no sentence would hold as a word.
fn distinctive(text: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut start) = (text.as_bytes(), 0);
    let is_outside = |byte: &u8| !IN_WORD[usize::from(*byte)];
    let runs = std::iter::from_fn(move || {
        // Most text is short words and spaces, which a look at the end of each window passes over.
        while let Some(at) = bytes.get(start..start + MIN_LEN)?.iter().rposition(is_outside) {
            start += at + 1;
        }
        let length = bytes[start..].iter().position(is_outside).unwrap_or(bytes.len() - start);
        start += length;
        Some(&text[start - length..start])
    });
    runs.map(|run| run.trim_matches(['_', '.', '-'])).filter(|word| {
        let word = word.as_bytes();
        let is_camel = || word.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        word.len() >= MIN_LEN && (!word.iter().all(u8::is_ascii_alphabetic) || is_camel())
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn words_of_prose_are_not_distinctive() {
        let found: Vec<&str> =
            distinctive("Reading é123456é src/parse_line.rs:12, a.b --------- fooBar. sentence. 654321").collect();
        assert_eq!(found, ["123456", "parse_line.rs", "fooBar", "654321"]);
    }

    #[test]
    fn counts_new_strings_that_the_next_three_calls_use() {
        let (mut watch, mut survival) = (Watch::default(), Survival::default());
        watch.text("look at known_before");
        watch.output(
            "known_before src/kept.rs dropped_name same_turn too_late ordinary",
            Some("kept.rs".into()),
            Some(0),
        );
        let calls = [
            (0, "same_turn"),
            (1, "cat kept.rs known_before"),
            (2, "ordinary"),
            (3, "dropped_name kept.rs"),
            (4, "too_late"),
        ];
        for (request, command) in calls {
            watch.call(&json!({ "command": command }), Some(request), &mut survival);
        }
        assert_eq!((survival.used, survival.used_from_changed, survival.lost), (2, 2, 1));
    }
}
