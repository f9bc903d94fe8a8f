//! The requests to the model that transcripts tell of, each counted once.

use jiff::{SignedDuration, Timestamp};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Place;
use super::line::Response;

/// A result must be this long to outweigh what else a request adds to the context.
const SAMPLE_CHARS: u64 = 2_000;
const MIN_SAMPLES: usize = 10;

/// Tokens by the rate at which they are billed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Usage {
    pub input: u64,
    pub output: u64,
    pub cache_write_5m: u64,
    pub cache_write_1h: u64,
    pub cache_read: u64,
}

/// How long the cache keeps a prompt that is not read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lifetime {
    FiveMinutes,
    Hour,
}

impl Lifetime {
    pub fn duration(self) -> SignedDuration {
        SignedDuration::from_mins(if self == Lifetime::Hour { 60 } else { 5 })
    }
}

impl Usage {
    /// That of most tokens written to the cache, if any were.
    pub fn lifetime(&self) -> Option<Lifetime> {
        let most = if self.cache_write_1h > self.cache_write_5m { Lifetime::Hour } else { Lifetime::FiveMinutes };
        (self.cache_write_1h + self.cache_write_5m > 0).then_some(most)
    }

    /// The size of the prompt.
    pub fn context(&self) -> u64 {
        self.input + self.cache_write_5m + self.cache_write_1h + self.cache_read
    }

    pub fn combined(self, other: Usage, combine: fn(u64, u64) -> u64) -> Usage {
        Usage {
            input: combine(self.input, other.input),
            output: combine(self.output, other.output),
            cache_write_5m: combine(self.cache_write_5m, other.cache_write_5m),
            cache_write_1h: combine(self.cache_write_1h, other.cache_write_1h),
            cache_read: combine(self.cache_read, other.cache_read),
        }
    }
}

/// One agent's conversation from its start or a compaction up to the next: text in it is sent with each later request.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Context {
    pub(super) number: u32,
    /// False for a subagent's.
    pub is_main: bool,
}

pub struct Request {
    pub context: Context,
    /// An index into [`Requests::models`].
    pub model: usize,
    pub usage: Usage,
    pub time: Option<Timestamp>,
    /// The characters of shell output since the previous request, or 0 if other text came with them.
    pub(super) new_shell_chars: u64,
}

impl Request {
    /// Zero where a time is missing.
    pub fn time_since(&self, earlier: &Request) -> SignedDuration {
        self.time.zip(earlier.time).map(|(time, earlier)| time.duration_since(earlier)).unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Requests {
    /// In the order of the transcripts.
    pub all: Vec<Request>,
    pub models: Vec<String>,
    /// The contexts whose first request here carries an earlier conversation: after a compaction, in a fork, or
    /// because their start is too old to count.
    pub continued: FxHashSet<Context>,
    by_id: FxHashMap<u64, usize>,
    /// The responses of which no line so far has told the usage.
    pub(super) without_usage: FxHashSet<u64>,
}

impl Requests {
    /// Returns the request's index, once its usage is known. Each line of a response repeats its usage so far, so the
    /// largest counts stand.
    pub(super) fn note(&mut self, response: &Response, place: Place, new_shell_chars: u64) -> Option<usize> {
        let (id, Place { context, time, .. }) = (super::hash(&response.id), place);
        let Some(usage) = response.usage else {
            return self.by_id.get(&id).copied().or_else(|| {
                self.without_usage.insert(id);
                None
            });
        };
        self.without_usage.remove(&id);
        let index = *self.by_id.entry(id).or_insert(self.all.len());
        if let Some(request) = self.all.get_mut(index) {
            request.usage = request.usage.combined(usage, u64::max);
            self.continued.extend((request.context != context).then_some(context));
            return Some(index);
        }
        let model = self.models.iter().position(|model| *model == response.model).unwrap_or_else(|| {
            self.models.push(response.model.to_string());
            self.models.len() - 1
        });
        self.all.push(Request { context, model, usage, time, new_shell_chars });
        Some(index)
    }

    /// The median ratio of a long shell result to the growth of the prompt that carried it.
    pub fn chars_per_token(&self) -> Option<f64> {
        let mut previous = FxHashMap::default();
        let ratio = |request: &Request| {
            let before: Usage = previous.insert(request.context, request.usage)?;
            let growth = request.usage.context().checked_sub(before.context() + before.output)?;
            let ratio = request.new_shell_chars as f64 / growth as f64;
            (request.new_shell_chars >= SAMPLE_CHARS && (1.0..=10.0).contains(&ratio)).then_some(ratio)
        };
        let mut ratios: Vec<f64> = self.all.iter().filter_map(ratio).collect();
        ratios.sort_by(f64::total_cmp);
        (ratios.len() >= MIN_SAMPLES).then(|| (ratios[ratios.len() / 2] * 100.0).round() / 100.0)
    }
}
