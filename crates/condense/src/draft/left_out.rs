//! Which lines of the log the model does not get, for `bash-diet show --left-out`.

use std::ops::RangeInclusive;

use super::Item;

/// Output needs 32,000 lines to have so many. Then the nearest ranges join, which keeps memory flat.
const MAX_RANGES: usize = 1 << 14;

#[derive(Default)]
pub struct LeftOut {
    pub dropped: Ranges,
    /// Lines whose words a recogniser says in other lines.
    pub regrouped: Ranges,
}

/// Log lines, as pairs of a first and a last.
#[derive(Default)]
pub struct Ranges(Vec<(u64, u64)>);

impl LeftOut {
    /// The dropped lines, and those that the final `items` cut or clip, in ascending order.
    pub fn with_cuts_of(mut self, items: &[Item]) -> Vec<RangeInclusive<u64>> {
        self.regrouped.join(0);
        for (at, item) in items.iter().enumerate() {
            let (first, last, is_reordered) = match item {
                Item::Line(entry) if entry.is_clipped => (entry.first, entry.last, entry.is_reordered()),
                Item::Line(_) => continue,
                Item::Gap(gap) => (gap.first, gap.last, gap.has_reordered),
            };
            self.dropped.add(first, last);
            // A regrouped line stands for those up to the next one; a reordered one, for any of its run.
            let next = items.get(at + 1).and_then(Item::entry).map_or(u64::MAX, |next| next.first);
            let runs = &self.regrouped.0[self.regrouped.0.partition_point(|(_, end)| *end < first)..];
            for (start, end) in runs.iter().take_while(|(start, _)| *start <= last) {
                match is_reordered {
                    true => self.dropped.add(*start, *end),
                    false => self.dropped.add(last, last.max(*end.min(&next.saturating_sub(1)))),
                }
            }
        }
        self.dropped.join(0);
        self.dropped.0.into_iter().map(|(first, last)| first..=last).collect()
    }
}

impl Ranges {
    pub fn add(&mut self, first: u64, last: u64) {
        match self.0.last_mut() {
            Some((start, end)) if (*start..=end.saturating_add(1)).contains(&first) => *end = last.max(*end),
            _ => self.0.push((first, last)),
        }
        if self.0.len() >= MAX_RANGES {
            let mut distance = 0;
            while self.0.len() > MAX_RANGES / 2 {
                self.join(distance);
                distance = 2 * distance + 1;
            }
        }
    }

    /// Sorts the ranges, and joins those with no more than `distance` lines between them.
    fn join(&mut self, distance: u64) {
        self.0.sort_unstable();
        self.0.dedup_by(|(first, last), (_, end)| {
            let is_near = first.saturating_sub(*end) <= distance + 1;
            if is_near {
                *end = *last.max(end);
            }
            is_near
        });
    }
}
