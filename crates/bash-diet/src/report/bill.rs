//! What a set of requests cost, and what a token in their context added to that.

use bash_diet::transcripts::Place;
use bash_diet::transcripts::usage::{Context, Request, Requests, Usage};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::figures::percent;
use super::prices::{Price, Prices};

/// The cost of a turn swings widely from one session to the next.
const MIN_REQUESTS_FOR_TURN: usize = 200;

pub struct Bill<'a> {
    requests: &'a Requests,
    /// By model.
    prices: Vec<Option<Price>>,
    /// The indexes of each context's requests.
    contexts: FxHashMap<Context, Vec<usize>>,
    /// By request: what one token that is new in it costs from there to the end of its context.
    carried: Vec<Cost>,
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

impl<'a> Bill<'a> {
    pub fn new(requests: &'a Requests, prices: &Prices) -> Bill<'a> {
        let prices = requests.models.iter().map(|model| prices.get(model)).collect();
        let mut contexts: FxHashMap<Context, Vec<usize>> = FxHashMap::default();
        for (index, request) in requests.all.iter().enumerate() {
            contexts.entry(request.context).or_default().push(index);
        }
        let mut bill = Bill { requests, prices, contexts, carried: vec![Cost::ZERO; requests.all.len()] };
        for indexes in bill.contexts.values() {
            let mut later_reads = Cost::ZERO;
            for &index in indexes.iter().rev() {
                let (request, none) = (&requests.all[index], Usage::default());
                let written = match request.usage.cache_write_1h > request.usage.cache_write_5m {
                    true => Usage { cache_write_1h: 1, ..none },
                    false => Usage { cache_write_5m: 1, ..none },
                };
                bill.carried[index] = bill.cost(request, written).plus(later_reads);
                later_reads = later_reads.plus(bill.cost(request, Usage { cache_read: 1, ..none }));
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

    /// What `tokens` at `place` cost: written to the cache once, and read by each later request of that context.
    pub fn carrying(&self, tokens: f64, place: Place) -> Cost {
        let indexes = self.contexts.get(&place.context).map_or([].as_slice(), Vec::as_slice);
        let first = indexes.get(indexes.partition_point(|index| *index < place.next_request));
        first.map_or(Cost::ZERO, |index| self.carried[*index].times(tokens))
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

    fn cost(&self, request: &Request, usage: Usage) -> Cost {
        let usd = self.prices[request.model].map(|price| price.of(&usage));
        Cost { billed_tokens: (usage.context() + usage.output) as f64, usd }
    }
}
