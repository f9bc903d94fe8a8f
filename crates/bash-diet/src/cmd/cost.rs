//! `cost`: a session's spend, and what the tokens that we kept out would have added to it.

use std::time::Duration;

use crate::transcripts::Transcript;
use crate::transcripts::{Event as Step, Place, ToolResult};
use condense::Command;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::agents::claude;
use crate::ledger::{Entry, Event, Rates, Totals, Via, book};
use crate::report::bill::{Bill, Cost, ModelSpend};
use crate::report::figures::{count, dollars, grouped, short};
use crate::report::prices::Prices;
use crate::report::trim::session::Trims;
use crate::report::trim::worth::{Traces, Worth};
use crate::report::{Layout, catch_up, sources, terminal};
use crate::sys::project;

/// The mod tells of a Read a moment after its result.
const SLACK: SignedDuration = SignedDuration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    /// [default: this one; from a terminal, the project's latest]
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// A call in the transcripts that a ledger entry may stand for.
struct Candidate {
    tool: String,
    command: String,
    /// The log that its result names.
    log: Option<String>,
    started: Timestamp,
    ended: Timestamp,
    place: Place,
    request: Option<usize>,
}

struct Estimate {
    totals: Totals,
    spend: Cost,
    kept_out: Cost,
    return_trips: Cost,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let prices = Prices::load()?;
    let transcripts = transcripts_of(args.session.clone().or_else(|| claude::PROFILE.session_id()));
    let session = transcripts.first().map(|transcript| transcript.session.as_str());
    let (mut candidates, mut traces) = (Vec::new(), Traces::default());
    let scan = sources::scan(&transcripts, None, |_, place, step| {
        traces.visit(place, step);
        if let Step::Result(result) = step {
            candidates.extend(Candidate::new(place, result));
        }
    });
    catch_up::run(Duration::MAX);
    let mut entries = Vec::new();
    book::read(|entry| entries.extend((Some(&*entry.origin.session) == session).then_some(entry)))?;

    let (rates, bill) = (sources::rates(), Bill::new(&scan.requests, &prices));
    let (estimate, models) = (Estimate::new(&entries, candidates, &bill, &rates), bill.by_model());
    let trims = traces.worth(session.and_then(Trims::of).as_ref(), &bill, rates.chars_per_token());
    if args.json {
        let Estimate { totals, spend, kept_out, return_trips } = estimate;
        return terminal::print_json(&json!({
            "session": session, "requests": scan.requests.all.len(), "models": models, "ledger": totals,
            "estimated_spend": spend, "estimated_kept_out": kept_out, "estimated_return_trips": return_trips,
            "estimated_net": estimate.net(), "chars_per_token": rates.chars_per_token(), "prices_date": prices.date,
            "trims": trims, "transcripts": scan.counts,
        }));
    }

    let mut layout = Layout::new();
    match session.filter(|_| !models.is_empty()) {
        Some(session) => {
            layout.heading(&format!("Session {session}"));
            show_spend(&mut layout, &models);
            estimate.show(&mut layout, &rates);
            show_trims(&mut layout, &trims, estimate.spend);
            layout.gap();
            show_method(&mut layout, &models, &prices, &rates);
        }
        None => layout.paragraph(&format!(
            "No spend to show yet: Claude Code has recorded no request for {}.",
            args.session.as_ref().map_or_else(|| terminal::path(&project::current()), |id| format!("session {id}"))
        )),
    }
    sources::note_counts(&mut layout, &scan.counts);
    layout.print()
}

fn transcripts_of(session: Option<String>) -> Vec<Transcript> {
    let mut transcripts = if session.is_some() { sources::all() } else { sources::of_project(&project::current()) };
    // A session that only ran a slash command has a transcript too.
    let latest =
        || transcripts.iter().rfind(|file| file.is_main() && file.has_request()).map(|file| file.session.clone());
    let session = session.or_else(latest);
    transcripts.retain(|transcript| Some(&transcript.session) == session.as_ref());
    transcripts
}

impl Candidate {
    fn new(place: Place, ToolResult { call, text, time, .. }: &ToolResult) -> Option<Candidate> {
        let command = call.command.as_deref().map(|line| Command::parse(line).summary()).unwrap_or_default();
        let log = text.rsplit_once(".log]").and_then(|(before, _)| Some(before.rsplit_once('/')?.1.to_owned()));
        let (tool, started, ended) = (call.tool.clone(), call.time?, (*time)?);
        Some(Candidate { tool, command, log, started, ended, place, request: call.request })
    }

    /// Lower is better. The shell does not know its call's id, so the log's name, the time and the command decide.
    fn distance(&self, entry: &Entry) -> Option<impl Ord + use<>> {
        let (tool, is_result) = match entry.event {
            Event::Result(_) => ("Bash", true),
            Event::ReturnTrip(trip) => match trip.via {
                Via::Shell | Via::Raw => ("Bash", false),
                Via::Read => ("Read", false),
                Via::Grep => ("Grep", false),
            },
        };
        let after_end = entry.origin.time.duration_since(self.ended);
        (self.tool == tool && self.started <= entry.origin.time.checked_add(SLACK).ok()?).then(|| {
            let names_log = is_result && entry.log.is_some() && entry.log == self.log;
            let is_during = (self.started..=self.ended).contains(&entry.origin.time);
            (!names_log, !is_during, is_result && self.command != entry.command, after_end.abs())
        })
    }
}

impl Estimate {
    fn new(entries: &[Entry], mut candidates: Vec<Candidate>, bill: &Bill, rates: &Rates) -> Estimate {
        let (mut totals, mut kept_out, mut return_trips) = (Totals::default(), Cost::ZERO, Cost::ZERO);
        for entry in entries {
            totals.add(&entry.event);
            let distances = candidates.iter().enumerate().filter_map(|(at, call)| Some((call.distance(entry)?, at)));
            let Some(call) = distances.min().map(|(_, at)| candidates.swap_remove(at)) else { continue };
            let carrying = |chars: f64| bill.carrying(chars / rates.chars_per_token(), call.place);
            match entry.event {
                Event::Result(it) => kept_out = kept_out.plus(carrying(it.before as f64 - it.after as f64)),
                Event::ReturnTrip(trip) => {
                    let turn = call.request.map_or(Cost::ZERO, |request| bill.turn(request));
                    return_trips = return_trips.plus(carrying(trip.read_back as f64)).plus(turn);
                }
            }
        }
        Estimate { totals, spend: bill.total(), kept_out, return_trips }
    }

    fn net(&self) -> Cost {
        self.kept_out.minus(self.return_trips)
    }

    fn show(&self, layout: &mut Layout, rates: &Rates) {
        layout.heading("Estimated saving on shell output");
        if self.totals.is_empty() {
            return layout.paragraph("Nothing was condensed in this session.");
        }
        let amount = |cost| amount(cost, self.spend);
        let tokens = short((self.totals.saved() as f64 / rates.chars_per_token()) as i64);
        let (share, of) = self.net().share_of(self.spend);
        let rows = [
            ["Spent".to_owned(), amount(self.spend), String::new()],
            [
                "Kept out".to_owned(),
                amount(self.kept_out),
                format!("{tokens} tokens from {}", count(self.totals.results, "result")),
            ],
            ["Return trips".to_owned(), amount(self.return_trips.times(-1.0)), count(self.totals.return_trips, "trip")],
            ["Net".to_owned(), amount(self.net()), format!("{share} of {of}")],
        ];
        layout.table("lrl", &[], rows.map(Vec::from));
    }
}

/// In money if all of `spend` has a price.
fn amount(cost: Cost, spend: Cost) -> String {
    match cost.usd.filter(|_| spend.usd.is_some()) {
        Some(usd) => dollars(usd),
        None => format!("{} tokens billed", grouped(cost.billed_tokens.round() as i64)),
    }
}

fn show_trims(layout: &mut Layout, trims: &Worth, spend: Cost) {
    let (totals, (share, of)) = (trims.totals, trims.estimated_net.share_of(spend));
    if totals.sessions == 0 {
        return;
    }
    let size = format!("{} characters of each request", short(totals.chars_tools + totals.chars_skills));
    let rows = [
        ("Kept out", trims.estimated_kept_out, size),
        ("Loading tools", trims.estimated_loads.times(-1.0), count(totals.loads, "turn")),
        ("Net", trims.estimated_net, format!("{share} of {of}")),
    ];
    layout.heading("Estimated saving by trims");
    layout.table("lrl", &[], rows.map(|(name, cost, remark)| vec![name.to_owned(), amount(cost, spend), remark]));
}

fn show_spend(layout: &mut Layout, models: &[ModelSpend]) {
    let row = |ModelSpend { model, requests, tokens, usd }: &ModelSpend| {
        let counts = [tokens.input, tokens.cache_write_5m + tokens.cache_write_1h, tokens.cache_read, tokens.output];
        let price = usd.map_or("no price".to_owned(), dollars);
        [model.trim_start_matches("claude-").to_owned(), grouped(*requests)]
            .into_iter()
            .chain(counts.map(short))
            .chain([price])
            .collect()
    };
    layout.gap();
    let header = ["tokens", "requests", "input", "cache write", "cache read", "output", "estimate"];
    layout.table("lrrrrrr", &header, models.iter().map(row));
}

fn show_method(layout: &mut Layout, models: &[ModelSpend], prices: &Prices, rates: &Rates) {
    layout.note(&format!(
        "A token kept out counts once at the cache-write rate, then at the cache-read rate for each later request up \
         to a compaction, or as written again where the cache had expired. Estimates are at {} and {}.",
        sources::describe_ratio(rates),
        prices.describe(),
    ));
    for unpriced in models.iter().filter(|model| model.usd.is_none()) {
        layout.paragraph(&format!(
            "No price is known for {}. Add one in {}.",
            unpriced.model,
            terminal::path(&Prices::path())
        ));
    }
}
