//! The requests to the model that transcripts tell of, each counted once.

use rustc_hash::FxHashMap;
use serde::Serialize;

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

impl Usage {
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
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Context(pub(super) u32);

pub struct Request {
    pub context: Context,
    /// An index into [`Requests::models`].
    pub model: usize,
    pub usage: Usage,
    /// The characters of shell output since the previous request, or 0 if other text came with them.
    pub(super) new_shell_chars: u64,
}

#[derive(Default)]
pub struct Requests {
    /// In the order of the transcripts.
    pub all: Vec<Request>,
    pub models: Vec<String>,
    by_id: FxHashMap<u64, usize>,
}

impl Requests {
    /// Returns the request's index. Each line of a response repeats its usage so far, so the largest counts stand.
    pub(super) fn note(&mut self, response: &Response, context: Context, new_shell_chars: u64) -> usize {
        let index = *self.by_id.entry(super::hash(&response.id)).or_insert(self.all.len());
        if let Some(request) = self.all.get_mut(index) {
            request.usage = request.usage.combined(response.usage, u64::max);
            return index;
        }
        let model = self.models.iter().position(|model| *model == response.model).unwrap_or_else(|| {
            self.models.push(response.model.to_string());
            self.models.len() - 1
        });
        self.all.push(Request { context, model, usage: response.usage, new_shell_chars });
        index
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
