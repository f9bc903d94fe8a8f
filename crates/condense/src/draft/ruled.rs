//! A draft of the lines that a user's rule has chosen. They stay as they are unless the client would cut them.

use super::{Draft, Entry, Item, render};
use crate::delivery::{Condensed, Delivery, Limits};
use crate::page::Rank;

impl Draft {
    pub fn add_ruled(&mut self, text: String, number: u64) {
        self.leave_out_before(number);
        self.push(Entry { is_verbatim: true, ..Entry::new(text, Rank::Content, number) });
        if self.is_too_large() {
            self.let_lines_fold();
            self.thin();
        }
    }

    /// Adds a count or a message that stands for lines which are gone.
    pub fn add_remark(&mut self, text: &str, number: u64) {
        self.is_lossy = true;
        self.push(Entry::new(text.to_owned(), Rank::Name, number));
    }

    pub fn into_ruled_result(mut self, delivery: &Delivery, log_line: Option<&str>) -> Option<Condensed> {
        let Some(log_line) = log_line else { return self.into_lossless_result(delivery) };
        self.leave_out_before(u64::MAX);
        let text = render::render(&self.items) + if self.is_lossy { log_line } else { "" };
        if self.is_thinned || !delivery.limits.fits(&text) {
            self.let_lines_fold();
        }
        let delivery = Delivery { limits: Limits { fold_at: None, ..delivery.limits }, ..*delivery };
        self.into_result(&delivery, log_line, &[])
    }

    /// The rule has dropped whatever lies between the line that it last passed on and this one.
    fn leave_out_before(&mut self, number: u64) {
        let last = std::mem::replace(&mut self.last_ruled, number);
        if number > last + 1 {
            self.left_out.dropped.add(last + 1, number - 1);
        }
    }

    fn let_lines_fold(&mut self) {
        for item in &mut self.items {
            if let Item::Line(entry @ Entry { rank: Rank::Content, .. }) = item {
                entry.rank = Rank::Unknown;
            }
        }
    }
}
