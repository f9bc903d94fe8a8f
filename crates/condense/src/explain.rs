//! Shows what the recognisers do with an output, without making a result.

use crate::claim::Claim;
use crate::command::Command;
use crate::options::Options;
use crate::page::{Fate, Position};
use crate::reader::Reader;
use crate::recognisers;
use crate::rules::Application;
use crate::text::pager::Pager;

/// Which rule or recogniser takes which lines. A fold, and the rules on when a result stands, come after this.
pub fn explain(command: &Command, options: &Options, output: &[u8]) -> Vec<Claim> {
    if let Some(claims) = explain_rule(command, options, output) {
        return claims;
    }
    let mut claims: Vec<Claim> = Vec::new();
    let mut reader = Reader::new(command, options.cwd.as_deref(), &options.regroup_only);
    each_page(output, |bytes, position| {
        let mut marks = Vec::new();
        reader.read(bytes, position, |strand, page| {
            marks
                .extend(strand.lines.iter().enumerate().map(|(at, line)| (line.number, page.fate(at), page.owner(at))));
        });
        marks.sort_by_key(|(number, ..)| *number);
        for (number, fate, owner) in marks {
            let owner = (fate != Fate::Open).then(|| recognisers::credit(owner));
            let fate = match fate {
                Fate::Open => "unclaimed",
                Fate::Kept(_) => "kept",
                Fate::Merged => "regrouped",
                Fate::Noise => "left out",
            };
            Claim::extend(&mut claims, number, owner, fate);
        }
    });
    claims
}

fn explain_rule(command: &Command, options: &Options, output: &[u8]) -> Option<Vec<Claim>> {
    let mut rule = Application::new(command, &options.rules)?.traced();
    each_page(output, |page, _| rule.add_page(page));
    rule.into_claims()
}

fn each_page(output: &[u8], mut on_page: impl FnMut(&[u8], Position)) {
    let mut pager = Pager::default();
    pager.push(output, |page| on_page(page, Position::Earlier));
    let last_page = pager.finish(|page| on_page(page, Position::Earlier));
    on_page(&last_page, Position::Last);
}
