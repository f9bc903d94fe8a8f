//! What a draft consists of.

use std::rc::Rc;

use super::gap::Gap;
use crate::page::{Group, Owner, Rank};
use crate::text::strands::Label;

#[derive(Clone, Debug)]
pub enum Item {
    Line(Entry),
    Gap(Gap),
}

/// A line, a run of identical lines, or a paragraph that a recogniser wrote.
#[derive(Clone, Debug)]
pub struct Entry {
    pub text: String,
    pub rank: Rank,
    /// The log lines that it stands for.
    pub first: u64,
    pub last: u64,
    pub times: usize,
    /// How many lines had its shape when the draft was last thinned: a sample of bulk must not pass for a rare line.
    pub alike: usize,
    /// Whether it is the log's line as it was, which a relay may already have shown.
    pub is_verbatim: bool,
    pub is_clipped: bool,
    pub owner: Option<Owner>,
    pub label: Option<Rc<Label>>,
    pub group: Group,
}

impl Item {
    pub fn entry(&self) -> Option<&Entry> {
        match self {
            Self::Line(entry) => Some(entry),
            Self::Gap(_) => None,
        }
    }

    pub fn last_line(&self) -> u64 {
        match self {
            Self::Line(Entry { last, .. }) | Self::Gap(Gap { last, .. }) => *last,
        }
    }
}

impl Entry {
    pub fn new(text: String, rank: Rank, number: u64) -> Self {
        Self {
            text,
            rank,
            first: number,
            last: number,
            times: 1,
            alike: 0,
            is_verbatim: false,
            is_clipped: false,
            owner: None,
            label: None,
            group: Group::default(),
        }
    }

    pub fn job(&self) -> &str {
        self.label.as_ref().map_or("", |label| &label.job)
    }

    pub fn task(&self) -> &str {
        self.label.as_ref().map_or("", |label| &label.task)
    }

    /// Whether its words may come from anywhere in the run of lines that it was regrouped with, as a finding's do.
    pub fn is_reordered(&self) -> bool {
        !self.is_verbatim && matches!(self.rank, Rank::Cause | Rank::Detail)
    }

    pub fn held_bytes(&self) -> usize {
        size_of::<Item>() + self.text.len()
    }
}
