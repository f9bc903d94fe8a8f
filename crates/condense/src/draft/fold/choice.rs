//! The lines chosen so far, and what they and the gaps between them take of the room.

use super::survey::Survey;
use crate::delivery::Limits;
use crate::draft::{Item, gap, render};

/// A long line is clipped to what is left of a budget only if that is this much; less would say nothing.
const MIN_CLIPPED: usize = 160;

pub struct Choice<'a> {
    items: &'a [Item],
    limits: &'a Limits,
    room: usize,
    /// For each item, how much of the room it has been given. Nothing means that it is left out.
    shares: Vec<usize>,
    /// Each change to `shares` with the value before it, so that the last choices can be undone.
    history: Vec<(usize, usize)>,
    spent: usize,
    gap_size: usize,
    /// Whether rows that are cut are counted by path.
    pub counts_paths: bool,
}

impl<'a> Choice<'a> {
    pub fn new(items: &'a [Item], limits: &'a Limits, room: usize) -> Self {
        let gap_size = gap::size(items);
        Self {
            items,
            limits,
            room,
            shares: vec![0; items.len()],
            history: Vec::new(),
            spent: gap_size,
            gap_size,
            counts_paths: true,
        }
    }

    pub fn room(&self) -> usize {
        self.room
    }

    /// Whether a line and its gap could still fit.
    pub fn has_room(&self) -> bool {
        self.spent + self.gap_size < self.room || self.history.is_empty()
    }

    /// Keeps lines at no cost to the room.
    pub fn grant(&mut self, lines: impl Iterator<Item = usize>) {
        lines.for_each(|at| self.shares[at] = self.size(at).unwrap_or(0));
        self.spent = self.limits.size(&render::render(&self.chosen()));
        self.room = (self.room + self.spent).saturating_sub(self.gap_size).min(self.limits.whole);
    }

    /// Takes `lines` in order, none longer than `width`, until one would overrun `budget` or the room.
    pub fn take(&mut self, lines: impl IntoIterator<Item = usize>, budget: usize, width: usize) {
        let ceiling = self.spent.saturating_add(budget).min(self.room);
        for at in lines {
            let Some(size) = self.size(at) else { continue };
            let (had, wanted) = (self.shares[at], size.min(width.max(MIN_CLIPPED)));
            if had >= wanted {
                continue;
            }
            let new_gaps = if had == 0 { self.gaps_beside(at) - 1 } else { 0 };
            let others = (self.spent - had).saturating_add_signed(new_gaps * self.gap_size as isize);
            let share = wanted.min(ceiling.saturating_sub(others));
            if share == wanted || share >= MIN_CLIPPED.max(had + 1) && size > 2 * MIN_CLIPPED {
                self.give(at, share);
                self.spent = others + share;
                self.bridge((0..at).rev());
                self.bridge(at + 1..self.items.len());
            }
            if share < wanted {
                break;
            }
        }
    }

    /// The chosen lines and the gaps between them.
    pub fn into_items(mut self, survey: &Survey) -> Vec<Item> {
        loop {
            // Headings and the count of rows by path are known only now.
            let mut chosen = self.chosen_with(|at| survey.lines[at].alike);
            if !self.counts_paths {
                gap::forget_paths(&mut chosen);
            }
            let mut excess = self.limits.size(&render::render(&chosen)).saturating_sub(self.room);
            if excess == 0 {
                return chosen;
            }
            if self.history.is_empty() {
                gap::forget_paths(&mut chosen);
                return chosen;
            }
            // Each line undone may take a heading along, so half the excess is tried first.
            excess = excess.div_ceil(2);
            while excess > 0
                && let Some((at, had)) = self.history.pop()
            {
                excess = excess.saturating_sub(std::mem::replace(&mut self.shares[at], had) - had);
            }
        }
    }

    fn chosen(&self) -> Vec<Item> {
        self.chosen_with(|_| 0)
    }

    fn chosen_with(&self, alike: impl Fn(usize) -> usize) -> Vec<Item> {
        gap::with_gaps(self.items, |at, entry| {
            let share = Some(self.shares[at]).filter(|share| *share > 0)?;
            let (mut entry, size) = (entry.clone(), self.size(at)?);
            if share < size {
                let text_size = self.limits.size(&entry.text).max(1);
                entry.clip(entry.text.len() * (share + text_size).saturating_sub(size) / text_size);
            }
            entry.alike = alike(at);
            Some(entry)
        })
    }

    /// What a whole line takes. A gap cannot be chosen.
    fn size(&self, at: usize) -> Option<usize> {
        self.items[at].entry().map(|entry| self.limits.size(&entry.text) + render::frame_bytes(entry))
    }

    fn give(&mut self, at: usize, share: usize) {
        self.history.push((at, std::mem::replace(&mut self.shares[at], share)));
    }

    fn gaps_beside(&self, at: usize) -> isize {
        [at.wrapping_sub(1), at + 1].iter().filter(|at| self.shares.get(**at) == Some(&0)).count() as isize
    }

    /// Takes the lines from here to the next chosen one, if they are shorter than the gap in their place.
    fn bridge(&mut self, onward: impl Iterator<Item = usize>) {
        let (mut lines, mut total) = (Vec::new(), 0);
        for at in onward.take_while(|at| self.shares[*at] == 0) {
            let Some(size) = self.size(at).filter(|size| total + size <= self.gap_size) else { return };
            lines.push((at, size));
            total += size;
        }
        if !lines.is_empty() {
            lines.into_iter().for_each(|(at, size)| self.give(at, size));
            self.spent = (self.spent + total).saturating_sub(self.gap_size);
        }
    }
}
