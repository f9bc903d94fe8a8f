//! Turns the lines that recognisers have marked into a draft's entries.

use std::rc::Rc;

use super::{Draft, Entry};
use crate::credit::Credit;
use crate::page::{Fate, Page, Rank};
use crate::recognisers;
use crate::text::scan::is_blank;
use crate::text::strands::{STAMP_BYTES, Strand};

impl Draft {
    /// Adds the strand's lines to `entries`, and credits each recogniser with what it saved.
    pub(super) fn collect(&mut self, strand: &Strand, page: &Page, entries: &mut Vec<Entry>) {
        let label = Some(Rc::new(strand.label.clone()));
        let mut saved = vec![0; recognisers::all().count()];
        let mut additions = page.take_additions().into_iter().peekable();
        for index in 0..=page.len() {
            let number = strand.lines.get(index).or(strand.lines.last()).map_or(0, |line| line.number);
            while let Some(added) = additions.next_if(|added| added.before == index) {
                saved[usize::from(added.owner)] -= added.text.len() as isize + 1;
                let (owner, label, group) = (Some(added.owner), label.clone(), added.group);
                entries.push(Entry { owner, label, group, ..Entry::new(added.text, added.rank, number) });
            }
            let Some(line) = strand.lines.get(index) else { break };
            let (rank, owner) = match page.fate(index) {
                Fate::Open if is_blank(line.text) && borders_noise(page, index) => {
                    self.left_out.dropped.add(number, number);
                    continue;
                }
                Fate::Open => (Rank::Unknown, None),
                Fate::Kept(rank) => (rank, Some(page.owner(index))),
                fate @ (Fate::Merged | Fate::Noise) => {
                    saved[usize::from(page.owner(index))] += line.text.len() as isize + 1;
                    if fate == Fate::Noise {
                        self.noise_bytes += line.text.len() + 1;
                        self.is_lossy = true;
                        self.left_out.dropped.add(number, number);
                    } else {
                        self.left_out.regrouped.add(number, number);
                    }
                    continue;
                }
            };
            let text = if line.crlf { [line.text, "\r"].concat() } else { line.text.to_owned() };
            entries.push(Entry { is_verbatim: true, owner, label: label.clone(), ..Entry::new(text, rank, number) });
        }
        if strand.lost_stamps {
            *self.saved_by.entry(recognisers::CI_LOGS).or_default() +=
                (page.len() * (STAMP_BYTES + strand.label.job.len())) as isize;
        }
        for (recogniser, saved) in recognisers::all().zip(saved).filter(|(_, saved)| *saved != 0) {
            *self.saved_by.entry(Credit::recogniser(recogniser.name)).or_default() += saved;
        }
    }
}

/// A blank line next to noise separated something that is no longer there.
fn borders_noise(page: &Page, index: usize) -> bool {
    let is_noise = |at: usize| at < page.len() && page.fate(at) == Fate::Noise;
    index > 0 && is_noise(index - 1) || is_noise(index + 1)
}
