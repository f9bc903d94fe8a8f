//! Where the money went: each request's recorded cost, shared among what its prompt and its response held.
//!
//! Sizes are estimated from text and then scaled to the recorded growth of the prompt, so the parts add up to the bill.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::items::{Item, Items, Part};
use super::{Bill, PROSE_FACTOR};
use crate::transcripts::usage::{Context, Lifetime};

/// No text takes more than this many times the tokens that its size suggests. Growth beyond that is something else.
const MAX_SCALE: f64 = 3.0;

/// A prompt that grew by less than this share of its new text has also lost something.
const MIN_SCALE: f64 = 0.5;

/// For a conversation whose start we did not see, until another shows the user's own prefix.
const USUAL_PREFIX: f64 = 25_000.0;

const LARGEST_ITEMS: usize = 10;

#[derive(Default)]
pub struct Parts {
    pub usd: Shares,
    /// The tokens of each context's system prompt and tools.
    pub prefixes: FxHashMap<Context, f64>,
    /// The most expensive first.
    pub largest: Vec<LargeItem>,
    /// The price of output that the transcripts show and their usage leaves out, as some clients' did.
    pub unrecorded_output_usd: f64,
}

#[derive(Serialize)]
pub struct LargeItem {
    pub name: String,
    pub tokens: u64,
    /// How many carried it.
    pub requests: u64,
    pub usd: f64,
}

/// Tokens or dollars for each part.
#[derive(Default)]
pub struct Shares(pub BTreeMap<Part, f64>);

impl Shares {
    fn add(&mut self, part: Part, amount: f64) {
        *self.0.entry(part).or_default() += amount;
    }

    fn add_all(&mut self, other: &Shares, factor: f64) {
        other.0.iter().for_each(|(part, amount)| self.add(*part, amount * factor));
    }

    pub fn total(&self) -> f64 {
        self.0.values().sum()
    }

    /// Takes up to `amount` from the chosen parts, in proportion to their sizes.
    fn take(&mut self, amount: f64, is_chosen: impl Fn(Part) -> bool) {
        let mut chosen: Vec<&mut f64> = self.0.iter_mut().filter(|it| is_chosen(*it.0)).map(|it| it.1).collect();
        let share = ratio(amount, chosen.iter().map(|size| **size).sum()).clamp(0.0, 1.0);
        chosen.iter_mut().for_each(|size| **size *= 1.0 - share);
    }

    /// Fits the tokens of the last prompt into one of `size` that also has about `new` tokens of new text.
    fn make_room(&mut self, new: f64, size: f64) {
        let excess = |held: &Shares| held.total() + new - size;
        // Some models' thinking is dropped at the user's next message.
        if size - self.total() < new * MIN_SCALE {
            self.take(excess(self), |part| part == Part::Thinking);
        }
        // Old results were cleared, or the user went back to an earlier message.
        if self.total() > size {
            self.take(excess(self), |part| part != Part::Prefix);
            self.take(self.total() - size, |_| true);
        }
    }
}

impl Parts {
    pub fn new(bill: &Bill, items: &Items, chars_per_token: f64) -> Parts {
        let (mut parts, mut latest_prefix) = (Parts::default(), [USUAL_PREFIX; 2]);
        for (context, indexes) in &bill.contexts {
            let items = items.by_context.get(context).map_or([].as_slice(), Vec::as_slice);
            let mut walk = Walk { bill, parts: &mut parts, chars_per_token, held: Shares::default() };
            let (opening, _) = split_at_request(items, indexes[0]);
            let size = bill.requests.all[indexes[0]].usage.context() as f64;
            let (latest, is_continued) =
                (&mut latest_prefix[usize::from(context.is_main)], bill.requests.continued.contains(context));
            if !is_continued {
                *latest = (size - opening.iter().map(|item| walk.tokens(item)).sum::<f64>()).max(0.0);
            }
            let prefix = latest.min(size);
            walk.run(indexes, items, prefix, is_continued);
            parts.prefixes.insert(*context, prefix);
        }
        parts.usd.0.retain(|_, usd| *usd > 0.0);
        parts
    }
}

/// Goes through the requests of one context.
struct Walk<'a> {
    bill: &'a Bill<'a>,
    parts: &'a mut Parts,
    chars_per_token: f64,
    /// The tokens of the last prompt.
    held: Shares,
}

impl Walk<'_> {
    fn run(&mut self, indexes: &[usize], items: &[Item], prefix: f64, is_continued: bool) {
        let (mut before, mut later) = split_at_request(items, indexes[0]);
        let (mut output, mut previous) = (Shares::default(), None);
        for (at, &index) in indexes.iter().enumerate() {
            let is_first = previous.is_none();
            // The response before is in `output`. Before the first request, all is input.
            let input = || before.iter().filter(|item| is_first || !item.part.is_output());
            let mut estimate = output;
            input().for_each(|item| estimate.add(item.part, self.tokens(item)));

            let size = self.bill.requests.all[index].usage.context() as f64;
            self.held.make_room(estimate.total(), size);
            let mut new = Shares::default();
            new.add(Part::Prefix, if is_first { prefix } else { 0.0 });
            let growth = (size - self.held.total() - new.total()).max(0.0);
            let scale = ratio(growth, estimate.total()).min(MAX_SCALE);
            new.add_all(&estimate, scale);
            let remainder = if is_first && is_continued { Part::Earlier } else { Part::Unexplained };
            new.add(remainder, growth - estimate.total() * scale);
            before.iter().for_each(|item| self.rank(item, self.bill.requests.all[index].context, scale));
            self.charge_prompt(index, previous, &new);

            (before, later) = split_at_request(later, indexes.get(at + 1).copied().unwrap_or(usize::MAX));
            (output, previous) = (self.charge_response(index, before), Some(index));
        }
    }

    fn tokens(&self, item: &Item) -> f64 {
        let is_prose = matches!(item.part, Part::Thinking | Part::Prose | Part::UserText | Part::Attachments);
        f64::from(item.bytes) / self.chars_per_token / if is_prose { PROSE_FACTOR } else { 1.0 }
    }

    /// Each old token is charged as read. What a miss cost on top of that is a part of its own.
    fn charge_prompt(&mut self, index: usize, previous: Option<usize>, new: &Shares) {
        let request = &self.bill.requests.all[index];
        let (rates, old, read) = (self.bill.rates(index, request.usage), self.held.total(), request.usage.cache_read);
        let surcharge = rates.write - rates.read;
        self.held.add_all(new, 1.0);
        self.parts.usd.add_all(&self.held, rates.read);

        let new_written = (request.usage.context() as f64 - old.max(read as f64)).max(0.0);
        self.parts.usd.add_all(new, surcharge * ratio(new_written, new.total()));
        if let Some(previous) = previous.map(|index| &self.bill.requests.all[index]) {
            let lifetime = previous.usage.lifetime().or(request.usage.lifetime()).unwrap_or(Lifetime::FiveMinutes);
            let was_idle = request.time_since(previous) > lifetime.duration();
            let part = if was_idle { Part::RewrittenAfterIdle } else { Part::RewrittenOtherwise };
            self.parts.usd.add(part, (old - read as f64).max(0.0) * surcharge);
        }
    }

    /// Returns the tokens that the response adds to the next prompt.
    fn charge_response(&mut self, index: usize, items: &[Item]) -> Shares {
        let usage = self.bill.requests.all[index].usage;
        let (recorded, rate) = (usage.output as f64, self.bill.rates(index, usage).output);
        let mut output = Shares::default();
        items.iter().filter(|item| item.part.is_output()).for_each(|item| output.add(item.part, self.tokens(item)));
        let shown = output.total();
        // Thinking is often stored as a summary or not at all.
        if output.0.contains_key(&Part::Thinking) || output.0.is_empty() {
            output.add(Part::Thinking, (recorded - shown).max(0.0));
        }
        if recorded * MAX_SCALE < shown {
            self.parts.unrecorded_output_usd += (shown - recorded) * rate;
        }
        self.parts.usd.add_all(&output, ratio(recorded, output.total()) * rate);
        output
    }

    fn rank(&mut self, item: &Item, context: Context, scale: f64) {
        let (Some(name), tokens) = (&item.name, self.tokens(item) * scale) else { return };
        let usd = self.bill.carrying(tokens, item.place(context)).usd.unwrap_or(0.0);
        let largest = &mut self.parts.largest;
        let rank = largest.partition_point(|other| other.usd >= usd);
        if usd > 0.0 && rank < LARGEST_ITEMS {
            let requests = self.bill.requests_after(item.place(context)).len() as u64;
            largest.insert(rank, LargeItem { name: name.to_string(), tokens: tokens as u64, requests, usd });
            largest.truncate(LARGEST_ITEMS);
        }
    }
}

/// The items that the request with this index carried, and the later ones.
fn split_at_request(items: &[Item], index: usize) -> (&[Item], &[Item]) {
    items.split_at(items.partition_point(|item| item.next_request as usize <= index))
}

fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}
