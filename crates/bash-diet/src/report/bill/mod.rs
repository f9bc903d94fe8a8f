//! The cost model of every report: what a set of requests cost, and what a token in their context added to that.

pub mod items;
pub mod parts;
pub mod replay;
pub mod what_if;

use std::collections::BTreeMap;

use serde::Serialize;

use super::figures::percent;
use super::prices::{Price, Prices};
use crate::transcripts::Place;
use crate::transcripts::usage::{Context, Lifetime, Request, Requests, Usage};

/// The cost of a turn swings widely from one session to the next.
const MIN_REQUESTS_FOR_TURN: usize = 200;

/// The last few tokens of a prompt are often written twice. Fewer than this are not the conversation expiring.
const MIN_MISS: u64 = 2_000;

/// A token holds this much more of prose, such as a tool's description, than of shell output.
pub const PROSE_FACTOR: f64 = 1.25;

pub struct Bill<'a> {
    requests: &'a Requests,
    /// By model.
    prices: Vec<Option<Price>>,
    /// The indexes of each context's requests.
    contexts: BTreeMap<Context, Vec<usize>>,
    /// By request.
    reuse: Vec<Reuse>,
    /// By request: what one token that is new in it costs from there to the end of its context.
    carried: Vec<Cost>,
}

/// What a request took over from the one before it in its context.
#[derive(Clone, Copy, Default)]
struct Reuse {
    tokens: u64,
    /// Those of them that the cache no longer held.
    missed: u64,
    /// The chance that one more token of the conversation would have been among the missed.
    miss_rate: f64,
}

/// Tokens as they are billed, once for each request that carries them, and their price where all are known.
#[derive(Clone, Copy, Serialize)]
pub struct Cost {
    pub billed_tokens: f64,
    pub usd: Option<f64>,
}

#[derive(Serialize)]
pub struct ModelSpend {
    pub model: String,
    pub requests: u64,
    pub tokens: Usage,
    pub usd: Option<f64>,
}

impl Cost {
    pub const ZERO: Cost = Cost { billed_tokens: 0.0, usd: Some(0.0) };

    pub fn plus(self, other: Cost) -> Cost {
        let usd = self.usd.zip(other.usd).map(|(one, other)| one + other);
        Cost { billed_tokens: self.billed_tokens + other.billed_tokens, usd }
    }

    pub fn minus(self, other: Cost) -> Cost {
        self.plus(other.times(-1.0))
    }

    /// This as a share of `whole`, and of what: money if every price is known, else tokens.
    pub fn share_of(self, whole: Cost) -> (String, &'static str) {
        match self.usd.zip(whole.usd) {
            Some((part, whole)) => (percent(part, whole), "the bill"),
            None => (percent(self.billed_tokens, whole.billed_tokens), "the tokens billed"),
        }
    }

    pub fn times(self, factor: f64) -> Cost {
        Cost { billed_tokens: self.billed_tokens * factor, usd: self.usd.map(|usd| usd * factor) }
    }
}

impl Reuse {
    /// The cache holds a prompt from its start, so a miss takes the conversation before what the context began with.
    fn new(first: Usage, previous: Usage, usage: Usage) -> Reuse {
        let tokens = previous.context().min(usage.context());
        let missed = tokens.saturating_sub(usage.cache_read);
        let conversation = tokens.saturating_sub(first.context()).max(missed);
        Reuse { tokens, missed, miss_rate: if missed < MIN_MISS { 0.0 } else { missed as f64 / conversation as f64 } }
    }
}

impl<'a> Bill<'a> {
    pub fn new(requests: &'a Requests, prices: &Prices) -> Bill<'a> {
        let prices = requests.models.iter().map(|model| prices.get(model)).collect();
        let mut contexts: BTreeMap<Context, Vec<usize>> = BTreeMap::new();
        for (index, request) in requests.all.iter().enumerate() {
            contexts.entry(request.context).or_default().push(index);
        }
        let (mut reuse, usage) = (vec![Reuse::default(); requests.all.len()], |index: usize| requests.all[index].usage);
        for indexes in contexts.values() {
            for pair in indexes.windows(2) {
                reuse[pair[1]] = Reuse::new(usage(indexes[0]), usage(pair[0]), usage(pair[1]));
            }
        }
        let mut bill = Bill { requests, prices, contexts, reuse, carried: vec![Cost::ZERO; requests.all.len()] };
        for indexes in bill.contexts.values() {
            let mut later = Cost::ZERO;
            for &index in indexes.iter().rev() {
                bill.carried[index] = bill.token(index, 1.0).plus(later);
                later = later.plus(bill.token(index, bill.reuse[index].miss_rate));
            }
        }
        bill
    }

    pub fn total(&self) -> Cost {
        self.requests.all.iter().map(|request| self.cost(request, request.usage)).fold(Cost::ZERO, Cost::plus)
    }

    pub fn by_model(&self) -> Vec<ModelSpend> {
        let spend = |(index, model): (usize, &String)| {
            let own = || self.requests.all.iter().filter(move |request| request.model == index);
            let tokens = own().fold(Usage::default(), |sum, request| sum.combined(request.usage, u64::saturating_add));
            let usd = self.prices[index].map(|price| price.of(&tokens));
            ModelSpend { model: model.clone(), requests: own().count() as u64, tokens, usd }
        };
        self.requests.models.iter().enumerate().map(spend).collect()
    }

    /// What `tokens` at `place` cost: written to the cache once, then read by each later request of that context, or
    /// written again where the cache had lost them.
    pub fn carrying(&self, tokens: f64, place: Place) -> Cost {
        self.requests_after(place).first().map_or(Cost::ZERO, |index| self.carried[*index].times(tokens))
    }

    /// What `tokens` of tool definitions cost the main agent. They come first, so any cache hit covers them.
    pub fn carrying_tools(&self, tokens: f64) -> Cost {
        let main = self.requests.all.iter().enumerate().filter(|(_, request)| request.context.is_main);
        let each = main.map(|(index, request)| self.token(index, f64::from(request.usage.cache_read == 0)));
        each.fold(Cost::ZERO, Cost::plus).times(tokens)
    }

    /// What would have been spared without this request: one reading of its context, and its response.
    pub fn turn(&self, index: usize) -> Cost {
        let request = &self.requests.all[index];
        self.cost(
            request,
            Usage { cache_read: request.usage.context(), output: request.usage.output, ..Usage::default() },
        )
    }

    /// How many characters of output cost as much as one turn, on average.
    pub fn turn_chars(&self, chars_per_token: f64) -> Option<u64> {
        let priced = |index| self.turn(index).usd.zip(self.carried[index].usd);
        let (turns, tokens): (Vec<f64>, Vec<f64>) = (0..self.carried.len()).filter_map(priced).unzip();
        let chars = turns.iter().sum::<f64>() / tokens.iter().sum::<f64>() * chars_per_token;
        (turns.len() >= MIN_REQUESTS_FOR_TURN && chars.is_finite()).then(|| (chars / 100.0).ceil() as u64 * 100)
    }

    /// The indexes of the requests that carry what was said at `place`.
    fn requests_after(&self, place: Place) -> &[usize] {
        let indexes = self.contexts.get(&place.context).map_or([].as_slice(), Vec::as_slice);
        &indexes[indexes.partition_point(|index| *index < place.next_request)..]
    }

    /// One token of a request's prompt, which is written to the cache with the chance `written`, and else read.
    fn token(&self, index: usize, written: f64) -> Cost {
        let (request, none) = (&self.requests.all[index], Usage::default());
        let write = match request.usage.lifetime() {
            Some(Lifetime::Hour) => Usage { cache_write_1h: 1, ..none },
            _ => Usage { cache_write_5m: 1, ..none },
        };
        let read = self.cost(request, Usage { cache_read: 1, ..none });
        read.plus(self.cost(request, write).minus(read).times(written))
    }

    /// What a token costs in a request that was billed for `usage`. All is free for a model without a price, so the
    /// caller must name such models.
    fn rates(&self, index: usize, usage: Usage) -> Rates {
        let (request, none) = (&self.requests.all[index], Usage::default());
        let mean = |usage: Usage| {
            let Cost { billed_tokens, usd } = self.cost(request, usage);
            usd.unwrap_or(0.0) / billed_tokens
        };
        let uncached = Some(Usage { cache_read: 0, output: 0, ..usage }).filter(|usage| usage.context() > 0);
        Rates {
            read: mean(Usage { cache_read: 1, ..none }),
            write: mean(uncached.unwrap_or(Usage { cache_write_5m: 1, ..none })),
            output: mean(Usage { output: 1, ..none }),
        }
    }

    fn cost(&self, request: &Request, usage: Usage) -> Cost {
        let usd = self.prices[request.model].map(|price| price.of(&usage));
        Cost { billed_tokens: (usage.context() + usage.output) as f64, usd }
    }
}

/// Dollars for one token.
#[derive(Clone, Copy)]
struct Rates {
    read: f64,
    /// The mean over all of the prompt that was not read from the cache.
    write: f64,
    output: f64,
}
