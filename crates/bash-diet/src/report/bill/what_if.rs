//! The changes that a user could make, each with what it would have saved and what it costs in other ways.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::items::Items;
use super::replay::{Changes, Cut, Cuts, Replayer};
use super::{Bill, PROSE_FACTOR};
use crate::report::figures::count;
use crate::report::replay::Replay;
use crate::report::trim::habits::{self, Choice};
use crate::report::trim::listing;
use crate::transcripts::attachment::{Attachment, Offer};
use crate::transcripts::usage::{Context, Lifetime};
use crate::transcripts::{Event, Place};

/// The size of our note to the model, which each context carries.
const NOTE_BYTES: f64 = 400.0;

/// A change that adds less than this share of the bill is not worth recommending.
const MIN_GAIN: f64 = 0.001;

/// Below this, so much of the work would rest on summaries that a replay of the same work is no safe guide.
const SMALLEST_RECOMMENDED_WINDOW: f64 = 300_000.0;

#[derive(Serialize)]
pub struct WhatIf {
    #[serde(skip)]
    pub key: &'static str,
    pub title: &'static str,
    /// Negative for a loss.
    pub saved_usd: f64,
    /// A command, or a line for Claude Code's settings.
    pub how: &'static str,
    /// What the user gives up for it.
    pub price: String,
    /// Then the saving is only what the sessions from before it would have gained.
    pub is_on: bool,
    pub recommended: bool,
}

pub struct Advice {
    /// The best first.
    pub changes: Vec<WhatIf>,
    /// What the recommended ones save together.
    pub together_usd: f64,
}

/// Where the tools and skills were offered that the trims would cut.
#[derive(Default)]
pub struct Offers {
    /// For each context that records its tools: those that could have been deferred, with their sizes.
    tools: BTreeMap<Context, Vec<(String, u64)>>,
    /// The contexts in which one of today's tools was deferred already.
    deferred: BTreeSet<(Context, &'static str)>,
    /// What a cut would save of each entry.
    listings: Vec<(Place, Vec<(String, u64)>)>,
}

/// What the transcripts showed.
pub struct Evidence<'a> {
    pub items: &'a Items,
    pub shell: &'a Replay,
    pub offers: &'a Offers,
    /// None with too little history.
    pub choice: Option<&'a Choice>,
    pub chars_per_token: f64,
    pub on: AlreadyOn,
}

/// Which of our own changes the user has made.
#[derive(Clone, Copy)]
pub struct AlreadyOn {
    pub shortening: bool,
    pub tools: bool,
    pub skills: bool,
}

impl Offers {
    pub fn visit(&mut self, place: Place, event: Event) {
        match event {
            Event::Attachment(Attachment { offer: Some(Offer::Tools(tools)), .. }) => {
                self.tools.entry(place.context).or_insert_with(|| habits::deferrable(tools).cloned().collect());
            }
            Event::Attachment(Attachment { offer: Some(Offer::DeferredTools(names)), .. }) => {
                let todays = habits::TODAYS_TOOLS.iter().filter(|(tool, _)| names.iter().any(|name| name == tool));
                self.deferred.extend(todays.map(|(tool, _)| (place.context, *tool)));
            }
            Event::Attachment(Attachment { offer: Some(Offer::Skills(text)), .. }) => {
                let sizes = listing::entries(text).map(|entry| (entry.name.to_owned(), entry.cut_bytes()));
                self.listings.push((place, sizes.filter(|(_, bytes)| *bytes > 0).collect()));
            }
            _ => {}
        }
    }
}

impl Evidence<'_> {
    /// A result that lacked a string which the agent went on to use saves nothing, and costs a turn.
    fn shortening(&self, bill: &Bill) -> Cuts {
        let mut cuts = Cuts::default();
        for saving in &self.shell.savings {
            let cut = match saving.request.is_some_and(|request| self.shell.survival.lost_from.contains(&request)) {
                true => Cut { extra_turns: 1.0, ..Cut::default() },
                false => Cut { tokens: saving.chars as f64 / self.chars_per_token, ..Cut::default() },
            };
            cuts.add(bill, saving.place, cut);
        }
        for context in bill.contexts.keys().filter(|context| context.is_main && !self.on.shortening) {
            cuts.add(bill, Place::start_of(*context), Cut { tokens: -self.prose(NOTE_BYTES), ..Cut::default() });
        }
        cuts
    }

    /// The first use of a deferred tool in a context costs a turn, and brings its definition back.
    fn tools(&self, bill: &Bill) -> Cuts {
        let mut cuts = Cuts::default();
        let todays = habits::TODAYS_TOOLS.map(|(name, bytes)| (name.to_owned(), bytes));
        let mut offered = todays.as_slice();
        for context in bill.contexts.keys().filter(|context| context.is_main) {
            let unrecorded = if bill.requests.continued.contains(context) { offered } else { &todays };
            offered = self.offers.tools.get(context).map_or(unrecorded, Vec::as_slice);
            let is_chosen = |name: &str| {
                self.choice.is_some_and(|choice| choice.tools.contains_key(name))
                    && !self.offers.deferred.contains(&(*context, name))
            };
            for (name, bytes) in offered.iter().filter(|(name, _)| is_chosen(name)) {
                let tokens = self.prose(*bytes as f64);
                cuts.add(bill, Place::start_of(*context), Cut { tool_tokens: tokens, ..Cut::default() });
                let mut items = self.items.by_context.get(context).into_iter().flatten();
                if let Some(first_use) = items.find(|item| self.items.tool(item.part) == Some(name)) {
                    cuts.add(
                        bill,
                        first_use.place(*context),
                        Cut { tokens: -tokens, extra_turns: 1.0, ..Cut::default() },
                    );
                }
            }
        }
        cuts
    }

    fn skills(&self, bill: &Bill) -> Cuts {
        let mut cuts = Cuts::default();
        for (place, entries) in &self.offers.listings {
            let chosen = entries.iter().filter(|(name, _)| self.choice.is_some_and(|it| it.skills.contains_key(name)));
            let tokens = self.prose(chosen.map(|(_, bytes)| *bytes as f64).sum());
            cuts.add(bill, *place, Cut { tokens, ..Cut::default() });
        }
        cuts
    }

    fn prose(&self, bytes: f64) -> f64 {
        bytes / self.chars_per_token / PROSE_FACTOR
    }

    /// The price of a trim, or why there is nothing to trim.
    fn trim_price(&self, chosen: fn(&Choice) -> usize, noun: &str, price: &str) -> String {
        match self.choice.map(chosen) {
            None => format!("needs {} sessions of history", habits::MIN_SESSIONS),
            Some(0) => format!("no {noun} to trim"),
            Some(number) => format!("{}; {price}", count(number as u64, noun)),
        }
    }
}

/// A change before it is priced.
struct Proposal<'a> {
    key: &'static str,
    title: &'static str,
    how: &'static str,
    price: String,
    changes: Changes<'a>,
    is_on: bool,
}

pub fn advise(replayer: &Replayer, evidence: &Evidence) -> Advice {
    let bill = replayer.bill;
    let cuts = [evidence.shortening(bill), evidence.tools(bill), evidence.skills(bill)];
    let baseline = replayer.run(&Changes::default());
    let (mut advice, mut together) = (Advice { changes: Vec::new(), together_usd: 0.0 }, Changes::default());
    for Proposal { key, title, how, mut price, changes, is_on } in proposals(bill, evidence, &cuts) {
        let (outcome, joined) = (replayer.run(&changes), together.and(&changes));
        let (saved_usd, joined_usd) = (baseline.usd - outcome.usd, baseline.usd - replayer.run(&joined).usd);
        let is_safe = changes.window.is_none_or(|window| window >= SMALLEST_RECOMMENDED_WINDOW);
        let recommended = is_safe && saved_usd.min(joined_usd - advice.together_usd) > baseline.usd * MIN_GAIN;
        if recommended {
            (together, advice.together_usd) = (joined, joined_usd);
        }
        if changes.window.is_some() {
            price = match (outcome.compactions - baseline.compactions).ceil() as u64 {
                0 => "no conversation would have compacted more often".to_owned(),
                more => format!("{}; {price}", count(more, "more compaction")),
            };
        }
        advice.changes.push(WhatIf { key, title, saved_usd, how, price, is_on, recommended });
    }
    advice.changes.sort_by(|one, other| other.saved_usd.total_cmp(&one.saved_usd));
    advice
}

fn proposals<'a>(bill: &Bill, evidence: &Evidence, [shortening, tools, skills]: &'a [Cuts; 3]) -> [Proposal<'a>; 6] {
    let ours = |key, title, how, price: String, cuts, is_on| {
        let price = if is_on { "`bash-diet gain` counts what it has saved since".to_owned() } else { price };
        Proposal { key, title, how, price, changes: Changes { cuts: vec![cuts], ..Changes::default() }, is_on }
    };
    let setting = |key, title, how, price: &str, window, lifetime| {
        let changes = Changes { cuts: Vec::new(), window, lifetime };
        Proposal { key, title, how, price: price.to_owned(), changes, is_on: false }
    };
    let window = |key, title, how, size| setting(key, title, how, "a summary replaces detail sooner", Some(size), None);
    let lifetime = |title, how, price, lifetime| setting("cache_lifetime", title, how, price, None, Some(lifetime));

    let (on, shortening_price) = (evidence.on, "a turn whenever the agent opens a log".to_owned());
    let tools_price = evidence.trim_price(|choice| choice.tools.len(), "tool", "a turn to load one when it is needed");
    let skills_price = evidence.trim_price(|choice| choice.skills.len(), "skill", "each may be chosen less often");
    let main = bill.requests.all.iter().filter(|request| request.context.is_main);
    [
        ours("shortening", "Shorten shell output", "bash-diet install", shortening_price, shortening, on.shortening),
        ours("trim_tools", "Defer unused tools", "bash-diet trim tools on", tools_price, tools, on.tools),
        ours("trim_skills", "Trim unused skills", "bash-diet trim skills on", skills_price, skills, on.skills),
        window("window_300k", "Compact at 300k", r#""autoCompactWindow": 300000"#, 300_000.0),
        window("window_200k", "Compact at 200k", r#""autoCompactWindow": 200000"#, 200_000.0),
        // The other one than the latest request had.
        match main.rev().find_map(|request| request.usage.lifetime()) {
            Some(Lifetime::Hour) => {
                let price = "a pause of over 5 minutes writes the whole prompt again";
                lifetime("Cache for 5 minutes", r#""promptCacheTtl": "5m""#, price, Lifetime::FiveMinutes)
            }
            _ => lifetime("Cache for 1 hour", r#""promptCacheTtl": "1h""#, "each write costs more", Lifetime::Hour),
        },
    ]
}
