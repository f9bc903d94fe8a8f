//! How common each line's shape is. A fold keeps the rare ones.
//!
//! A shape is a line's tokens with their numbers and ids blanked. A token that most lines share keeps its digits, so
//! one `status=500` among thousands of `status=200` is rare. A loose shape also blanks uncommon words, so that lines
//! which differ only in a name or a path count as one.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use crate::text::scan::has_alarm;

/// Lines differ early; this bounds the work on very long ones.
const MAX_TOKENS: usize = 40;

#[derive(Clone, Copy, Debug, Default)]
pub struct Occurrence {
    /// How many lines have this shape.
    pub count: usize,
    /// How many of them come before this one.
    pub earlier: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rarity {
    pub strict: Occurrence,
    pub loose: Occurrence,
    pub has_alarm: bool,
}

#[derive(Clone, Copy)]
struct Token {
    exact: u64,
    blanked: u64,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    count: usize,
    is_alarm: bool,
}

pub fn rarities(lines: &[&str]) -> Vec<Rarity> {
    let mut tokens = Vec::new();
    let mut ends = Vec::with_capacity(lines.len());
    let mut exact_counts: FxHashMap<u64, usize> = FxHashMap::default();
    let mut usages: FxHashMap<u64, Usage> = FxHashMap::default();
    for line in lines {
        for text in line.split([' ', '\t', ',']).filter(|text| !text.is_empty()).take(MAX_TOKENS) {
            let token = Token::new(text.as_bytes());
            if token.exact != token.blanked {
                *exact_counts.entry(token.exact).or_default() += 1;
            }
            usages.entry(token.blanked).or_insert_with(|| Usage { count: 0, is_alarm: is_alarm(text) }).count += 1;
            tokens.push(token);
        }
        ends.push(tokens.len());
    }

    let (dominant, common) = ((lines.len() / 4).max(5), (lines.len() / 50).max(5));
    exact_counts.retain(|_, count| *count >= dominant);
    let (mut strict_shapes, mut loose_shapes, mut alarms) = (Vec::new(), Vec::new(), Vec::new());
    let mut start = 0;
    for end in ends {
        let (mut strict, mut loose, mut has_alarm) = (FxHasher::default(), FxHasher::default(), false);
        for token in &tokens[start..end] {
            let usage = usages[&token.blanked];
            let form = if exact_counts.contains_key(&token.exact) { token.exact } else { token.blanked };
            strict.write_u64(form);
            loose.write_u64(if usage.count >= common || usage.is_alarm { form } else { 1 });
            has_alarm |= usage.is_alarm;
        }
        strict_shapes.push(strict.finish());
        loose_shapes.push(loose.finish());
        alarms.push(has_alarm);
        start = end;
    }
    let shapes = occurrences(&strict_shapes).into_iter().zip(occurrences(&loose_shapes));
    shapes.zip(alarms).map(|((strict, loose), has_alarm)| Rarity { strict, loose, has_alarm }).collect()
}

/// A path such as `/v1/errors` or `src/error.rs` raises no alarm.
fn is_alarm(token: &str) -> bool {
    !token.contains('/') && has_alarm(&token[..token.floor_char_boundary(200)])
}

fn occurrences(shapes: &[u64]) -> Vec<Occurrence> {
    let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
    let earlier: Vec<usize> =
        shapes.iter().map(|shape| *counts.entry(*shape).and_modify(|count| *count += 1).or_insert(1) - 1).collect();
    shapes.iter().zip(earlier).map(|(shape, earlier)| Occurrence { count: counts[shape], earlier }).collect()
}

impl Token {
    fn new(text: &[u8]) -> Self {
        let (mut exact, mut blanked) = (FxHasher::default(), FxHasher::default());
        for run in text.chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()) {
            let is_id = run.iter().any(u8::is_ascii_digit) || run.len() >= 7 && run.iter().all(u8::is_ascii_hexdigit);
            exact.write(run);
            blanked.write(if is_id { b"\0" } else { run });
        }
        Self { exact: exact.finish(), blanked: blanked.finish() }
    }
}
