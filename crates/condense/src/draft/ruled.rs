//! A draft of the lines that a user's rule has chosen. They stay as they are unless the client would cut them.

use std::rc::Rc;

use super::{Draft, Entry, Item, MAX_HELD_BYTES, render};
use crate::page::{Group, Rank};
use crate::{Condensed, Delivery, Limits, Options};

impl Draft {
    pub fn add_ruled(&mut self, text: String, number: u64) {
        self.push(entry(text, number, Rank::Content));
        if self.held_bytes > MAX_HELD_BYTES {
            self.let_lines_fold();
            self.thin();
        }
    }

    /// Adds a count or a message that stands for lines which are gone.
    pub fn add_remark(&mut self, text: &str, number: u64) {
        self.is_lossy = true;
        self.push(entry(text.to_owned(), number, Rank::Name));
    }

    pub fn into_ruled_result(mut self, delivery: &Delivery, log_line: Option<&str>) -> Option<Condensed> {
        let Some(log_line) = log_line else { return self.into_lossless_result(delivery) };
        let size = render::render(&self.items).len() + if self.is_lossy { log_line.len() } else { 0 };
        if self.is_thinned || size > delivery.limits.whole {
            self.let_lines_fold();
        }
        let delivery = Delivery { limits: Limits { fold_at: None, ..delivery.limits }, ..*delivery };
        self.into_result(&delivery, log_line, &Options::default())
    }

    fn let_lines_fold(&mut self) {
        for item in &mut self.items {
            if let Item::Line(entry @ Entry { rank: Rank::Content, .. }) = item {
                entry.rank = Rank::Unknown;
            }
        }
    }
}

fn entry(text: String, number: u64, rank: Rank) -> Entry {
    let is_verbatim = rank == Rank::Content;
    let (owner, label, group) = (None, Rc::default(), Group::default());
    Entry { text, rank, first: number, last: number, times: 1, is_verbatim, owner, label, group }
}
