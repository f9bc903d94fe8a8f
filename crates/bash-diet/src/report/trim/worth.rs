//! What a session's trims kept off its bill.

use std::collections::BTreeMap;

use serde::Serialize;

use super::session::{TrimTotals, Trims};
use crate::report::bill::{Bill, Cost, PROSE_FACTOR};
use crate::transcripts::attachment::{Attachment, Offer};
use crate::transcripts::usage::Context;
use crate::transcripts::{Event, Place};

/// Where in a session's transcripts the trims took effect.
#[derive(Default)]
pub struct Traces {
    /// The first listing of skills in each context. Later ones only add new skills.
    listings: BTreeMap<Context, Place>,
    loads: Vec<Load>,
}

struct Load {
    place: Place,
    request: Option<usize>,
    tools: Vec<String>,
}

#[derive(Serialize)]
pub struct Worth {
    #[serde(flatten)]
    pub totals: TrimTotals,
    pub estimated_kept_out: Cost,
    pub estimated_loads: Cost,
    pub estimated_net: Cost,
}

impl Traces {
    pub fn visit(&mut self, place: Place, event: Event) {
        match event {
            Event::Attachment(Attachment { offer: Some(Offer::Skills(_)), .. }) => {
                self.listings.entry(place.context).or_insert(place);
            }
            Event::Loaded { tools, request } => self.loads.push(Load { place, request, tools: tools.to_vec() }),
            _ => {}
        }
    }

    /// A load costs its turn, and the tool's definition from there on.
    pub fn worth(&self, trims: Option<&Trims>, bill: &Bill, chars_per_token: f64) -> Worth {
        let tokens = |chars: u64| chars as f64 / chars_per_token / PROSE_FACTOR;
        let (mut totals, mut kept_out, mut loads) = (TrimTotals::default(), Cost::ZERO, Cost::ZERO);
        if let Some(trims) = trims.filter(|trims| trims.is_applied()) {
            totals.add(trims, self.loads.iter().map(|load| &load.tools));
            let listings = self.listings.values().map(|place| bill.carrying(tokens(trims.listing_chars), *place));
            kept_out = listings.fold(bill.carrying_tools(tokens(trims.tool_chars())), Cost::plus);
            for Load { place, request, tools } in self.loads.iter().filter(|load| trims.chars_of(&load.tools) > 0) {
                let turn = request.map_or(Cost::ZERO, |request| bill.turn(request));
                loads = loads.plus(turn).plus(bill.carrying(tokens(trims.chars_of(tools)), *place));
            }
        }
        Worth { totals, estimated_kept_out: kept_out, estimated_loads: loads, estimated_net: kept_out.minus(loads) }
    }
}
