//! Prices the recorded requests again as they would have been after a change. The model is taken to do the same work.

use rustc_hash::FxHashMap;

use super::{Bill, Rates, Reuse};
use crate::transcripts::Place;
use crate::transcripts::usage::{Context, Lifetime, Request, Usage};

/// Claude Code's `autoCompactWindow` when none is set.
const DEFAULT_WINDOW: f64 = 400_000.0;
/// It compacts this far below its window.
const WINDOW_RESERVE: f64 = 33_000.0;

// What a compaction is charged: about twice what recorded ones took, so that no window is recommended lightly.
const SUMMARY_TOKENS: f64 = 6_000.0;
const RESTART_TOKENS: f64 = 25_000.0;
const CATCH_UP_REQUESTS: f64 = 3.0;

/// Whether a compaction falls just before a session's end is luck, so a window is averaged over these multiples.
const NEARBY: [f64; 9] = [0.92, 0.94, 0.96, 0.98, 1.0, 1.02, 1.04, 1.06, 1.08];

/// Text that a change keeps out of the prompts, and the requests that it adds. By the index of a request.
#[derive(Default)]
pub struct Cuts(FxHashMap<usize, Cut>);

/// Tokens count from this request to the end of its context.
#[derive(Clone, Copy, Default)]
pub struct Cut {
    pub tokens: f64,
    pub tool_tokens: f64,
    pub extra_turns: f64,
}

#[derive(Default)]
pub struct Changes<'a> {
    pub cuts: Vec<&'a Cuts>,
    /// In tokens.
    pub window: Option<f64>,
    /// For the main agent; subagents have a setting of their own.
    pub lifetime: Option<Lifetime>,
}

#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub usd: f64,
    pub compactions: f64,
}

pub struct Replayer<'a> {
    pub bill: &'a Bill<'a>,
    pub prefixes: &'a FxHashMap<Context, f64>,
}

impl Cut {
    fn plus(self, other: &Cut) -> Cut {
        Cut {
            tokens: self.tokens + other.tokens,
            tool_tokens: self.tool_tokens + other.tool_tokens,
            extra_turns: self.extra_turns + other.extra_turns,
        }
    }
}

impl<'a> Changes<'a> {
    pub fn and(&self, other: &Changes<'a>) -> Changes<'a> {
        let cuts = [&self.cuts[..], &other.cuts].concat();
        Changes { cuts, window: other.window.or(self.window), lifetime: other.lifetime.or(self.lifetime) }
    }
}

impl Cuts {
    pub fn add(&mut self, bill: &Bill, place: Place, cut: Cut) {
        if let Some(index) = bill.requests_after(place).first() {
            let sum = self.0.entry(*index).or_default();
            *sum = sum.plus(&cut);
        }
    }
}

impl Replayer<'_> {
    /// With no change, and no compaction but the recorded ones. This must come to the recorded cost.
    pub fn as_recorded(&self) -> f64 {
        self.with_limits(&Changes::default(), [f64::INFINITY])[0].usd
    }

    /// Without a window of its own it has today's default: contexts that ran longer would not do so today.
    pub fn run(&self, changes: &Changes) -> Outcome {
        let limit = changes.window.unwrap_or(DEFAULT_WINDOW) - WINDOW_RESERVE;
        let outcomes = self.with_limits(changes, NEARBY.map(|factor| limit * factor));
        let mean = |of: fn(&Outcome) -> f64| outcomes.iter().map(of).sum::<f64>() / NEARBY.len() as f64;
        Outcome { usd: mean(|outcome| outcome.usd), compactions: mean(|outcome| outcome.compactions) }
    }

    /// One outcome for each size of prompt at which a context is compacted.
    fn with_limits<const N: usize>(&self, changes: &Changes, limits: [f64; N]) -> [Outcome; N] {
        let mut outcomes = [Outcome::default(); N];
        for (context, indexes) in &self.bill.contexts {
            let lifetime = changes.lifetime.filter(|_| context.is_main);
            let output = |index: &usize| self.bill.requests.all[*index].usage.output as f64;
            let mean_output = indexes.iter().map(output).sum::<f64>() / indexes.len() as f64;
            let (prefix, mut prompts, mut previous) = (self.prefixes[context], [Prompt::default(); N], None);
            for index in indexes {
                let request = &self.bill.requests.all[*index];
                let (usage, reuse) = with_lifetime(request, previous, self.bill.reuse[*index], lifetime);
                let rates = self.bill.rates(*index, usage);
                let cut = changes.cuts.iter().filter_map(|cuts| cuts.0.get(index)).fold(Cut::default(), Cut::plus);
                for ((prompt, outcome), limit) in prompts.iter_mut().zip(&mut outcomes).zip(limits) {
                    prompt.advance(usage, reuse, cut);
                    let (mut turns, restart) = (cut.extra_turns, prefix - prompt.tools_cut + RESTART_TOKENS);
                    if prompt.size > limit.max(restart + RESTART_TOKENS) {
                        outcome.usd += prompt.cost(rates) + SUMMARY_TOKENS * rates.output;
                        outcome.compactions += 1.0;
                        (prompt.size, prompt.written, turns) = (restart, RESTART_TOKENS, turns + CATCH_UP_REQUESTS);
                    }
                    outcome.usd += prompt.cost(rates) + output(index) * rates.output;
                    outcome.usd += turns * (prompt.size * rates.read + mean_output * rates.output);
                }
                previous = Some(request);
            }
        }
        outcomes
    }
}

/// A prompt as it would have been, in tokens.
#[derive(Clone, Copy, Default)]
struct Prompt {
    size: f64,
    /// The part that is not read from the cache.
    written: f64,
    tools_cut: f64,
    recorded_size: f64,
}

impl Prompt {
    /// Grows or shrinks as the recorded prompt did, and misses the cache where that did.
    fn advance(&mut self, usage: Usage, reuse: Reuse, cut: Cut) {
        let (recorded_size, reused) = (usage.context() as f64, reuse.tokens as f64);
        let old = self.size * reused / self.recorded_size.max(1.0);
        let missed = reuse.missed as f64 + reuse.miss_rate * (old + self.tools_cut - reused);
        let new_written = (usage.context() - usage.cache_read - reuse.missed) as f64;
        self.tools_cut += cut.tool_tokens;
        // Tools come first in a prompt, so they are written only when nothing is read.
        let tools_unwritten = if usage.cache_read == 0 { self.tools_cut } else { 0.0 };
        self.size = old + (recorded_size - reused - cut.tokens - cut.tool_tokens).max(0.0);
        self.written = (missed.max(0.0) + new_written - cut.tokens - tools_unwritten).clamp(0.0, self.size);
        self.recorded_size = recorded_size;
    }

    fn cost(&self, rates: Rates) -> f64 {
        self.written * rates.write + (self.size - self.written) * rates.read
    }
}

/// A request as it would have been billed with another lifetime. Only a pause between the two lifetimes changes a hit.
fn with_lifetime(request: &Request, previous: Option<&Request>, reuse: Reuse, to: Option<Lifetime>) -> (Usage, Reuse) {
    let usage = request.usage;
    let Some(to) = to.filter(|to| usage.lifetime().is_some_and(|recorded| recorded != *to)) else {
        return (usage, reuse);
    };
    let pause = previous.filter(|previous| previous.model == request.model).map(|before| request.time_since(before));
    let decides = pause.is_some_and(|it| it > Lifetime::FiveMinutes.duration() && it <= Lifetime::Hour.duration());
    let (cache_read, reuse) = match to {
        Lifetime::Hour if decides => (usage.cache_read + reuse.missed, Reuse { missed: 0, miss_rate: 0.0, ..reuse }),
        Lifetime::FiveMinutes if decides => (0, Reuse { missed: reuse.tokens, miss_rate: 1.0, ..reuse }),
        _ => (usage.cache_read, reuse),
    };
    let input = usage.input.min(usage.context() - cache_read);
    let (written, unwritten) = (usage.context() - cache_read - input, Usage { input, cache_read, ..Usage::default() });
    match to {
        Lifetime::Hour => (Usage { cache_write_1h: written, ..unwritten }, reuse),
        Lifetime::FiveMinutes => (Usage { cache_write_5m: written, ..unwritten }, reuse),
    }
}
