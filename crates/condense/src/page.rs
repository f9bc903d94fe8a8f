//! The lines that a recogniser reads, and the marks that it makes on them.
//!
//! A line starts open, and an open line stays as it is. The first mark on a line stands, so a recogniser protects
//! what it understands (a failure's printed output, a diff's lines) from those that come after it.
//!
//! | Mark | The result shows | Log named |
//! |---|---|---|
//! | `keep` | the line | no |
//! | `rewrite` | other text with all of the line's words | no |
//! | `merge` | nothing here: its words are said elsewhere | no |
//! | `shorten` | other text with some of its words | yes |
//! | `noise` | nothing | yes |
//!
//! Where nothing may be left out, a recogniser that used one of the last two is undone as a whole.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use crate::command::Command;
use crate::text::scan::fits_any;

/// How long a line holds on when a result must be cut to fit. `Name` goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rank {
    /// Folds by how common its shape is.
    Unknown,
    /// A row of a listing, search or table. These are capped, and the rest counted.
    Row,
    /// Was asked for, like a diff's lines. Stays exact, down to trailing spaces and repeats.
    Content,
    /// Source context, printed output, warnings.
    Detail,
    /// An error's message, its values, the user's own frames.
    Cause,
    /// A failure's name, a file's header, a verdict.
    Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Open,
    Kept(Rank),
    Merged,
    Noise,
}

/// A recogniser's place in the registry.
pub type Owner = u16;

/// Text that a recogniser says ahead of a line.
#[derive(Debug)]
pub struct Addition {
    pub before: usize,
    pub text: String,
    pub rank: Rank,
    pub owner: Owner,
    pub group: Group,
}

/// The file or folder that a row belongs to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Group {
    /// Said once above the rows that share it, and again after a gap. Of several lines, only those that change are.
    pub heading: Option<Rc<str>>,
    /// The path under which the row is counted if it is left out, and how many rows it stands for.
    pub tally: Option<(Rc<str>, usize)>,
}

/// Whether the output ends on a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Earlier,
    Last,
}

/// What is known about a page besides its lines.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub command: &'a Command,
    pub cwd: Option<&'a str>,
    pub is_first: bool,
    pub position: Position,
    pub client_limit: usize,
    pub is_over_limit: bool,
}

/// On what terms a recogniser reads.
#[derive(Clone, Copy, Default)]
pub(crate) struct Offer {
    pub owner: Owner,
    pub may_leave_out: bool,
    /// Whether the command names its tool, or it has read earlier pages of this output.
    pub is_expected: bool,
}

pub struct Page<'a> {
    pub lines: Vec<&'a str>,
    pub command: &'a Command,
    pub cwd: Option<&'a str>,
    /// Whether the output starts, and whether it ends, on this page. Output under a megabyte does both.
    pub is_first: bool,
    pub is_last: bool,
    /// How much the client delivers whole.
    pub client_limit: usize,
    /// Whether the client would cut the raw output, so that a result has more to gain and less to lose.
    pub is_over_limit: bool,
    marks: Vec<Cell<(Fate, Owner)>>,
    additions: RefCell<Vec<Addition>>,
    turn: Cell<Turn>,
}

/// The state of the recogniser now reading.
#[derive(Clone, Copy, Default)]
struct Turn {
    offer: Offer,
    claimed: bool,
    left_out: bool,
}

impl<'a> Page<'a> {
    pub(crate) fn new(lines: Vec<&'a str>, setting: Setting<'a>) -> Self {
        let Setting { command, cwd, is_first, position, client_limit, is_over_limit } = setting;
        Self {
            marks: vec![Cell::new((Fate::Open, 0)); lines.len()],
            lines,
            command,
            cwd,
            is_first,
            is_last: position == Position::Last,
            client_limit,
            is_over_limit,
            additions: RefCell::default(),
            turn: Cell::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// The line at `index`, or an empty one past the end, which makes looking ahead safe.
    pub fn line(&self, index: usize) -> &'a str {
        self.lines.get(index).copied().unwrap_or("")
    }

    /// The line above `index`, or an empty one at the top.
    pub fn above(&self, index: usize) -> &'a str {
        self.line(index.wrapping_sub(1))
    }

    pub fn fate(&self, index: usize) -> Fate {
        self.marks[index].get().0
    }

    pub fn is_open(&self, index: usize) -> bool {
        self.marks.get(index).is_some_and(|mark| mark.get().0 == Fate::Open)
    }

    /// The lines of `range` that are still open when the iterator reaches them.
    pub fn open_in(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = (usize, &'a str)> + Clone {
        range.filter(|index| self.is_open(*index)).map(|index| (index, self.lines[index]))
    }

    pub fn open(&self) -> impl DoubleEndedIterator<Item = (usize, &'a str)> + Clone {
        self.open_in(0..self.len())
    }

    /// The indexes of the open lines in `range` that pass `test`.
    pub fn find_in(&self, range: Range<usize>, test: impl Fn(&'a str) -> bool) -> Vec<usize> {
        self.open_in(range).filter(|(_, line)| test(line)).map(|(index, _)| index).collect()
    }

    pub fn find(&self, test: impl Fn(&'a str) -> bool) -> Vec<usize> {
        self.find_in(0..self.len(), test)
    }

    /// Each longest run of open lines that `belong`.
    pub fn runs(&self, belongs: impl Fn(&'a str) -> bool) -> impl Iterator<Item = Range<usize>> {
        let mut end = 0;
        std::iter::from_fn(move || {
            let (start, _) = self.open_in(end..self.len()).find(|(_, line)| belongs(line))?;
            end = self.end_of(start + 1, &belongs);
            Some(start..end)
        })
    }

    /// The page cut at each line that `ends` a run of a tool: the lines before it, and its index. The last section
    /// has no such line, and may be empty.
    pub fn sections(&self, ends: impl Fn(&'a str) -> bool) -> impl Iterator<Item = (Range<usize>, Option<usize>)> {
        let mut start = 0;
        self.find(ends).into_iter().map(Some).chain([None]).map(move |verdict| {
            let end = verdict.unwrap_or(self.len());
            (std::mem::replace(&mut start, end + 1)..end, verdict)
        })
    }

    /// The first index from `start` on whose line is claimed or fails `belongs`: the end of a block.
    pub fn end_of(&self, start: usize, mut belongs: impl FnMut(&'a str) -> bool) -> usize {
        (start..self.len()).find(|index| !self.is_open(*index) || !belongs(self.lines[*index])).unwrap_or(self.len())
    }

    /// False without a log, after a final grep, and for a recogniser that has backed off.
    /// A recogniser need only ask if it has a way to regroup without loss.
    pub fn may_leave_out(&self) -> bool {
        self.turn.get().offer.may_leave_out
    }

    /// Whether the command names the tool of the recogniser now reading, or a line is among the `signs` that only
    /// this tool prints. A recogniser whose cues a script could print as well must ask this before it marks a line.
    pub fn knows_tool(&self, signs: &[&str]) -> bool {
        self.turn.get().offer.is_expected || !signs.is_empty() && self.open().any(|(_, line)| fits_any(line, signs))
    }

    pub fn keep(&self, index: usize, rank: Rank) {
        self.mark(index, Fate::Kept(rank));
    }

    pub fn keep_all(&self, indexes: impl IntoIterator<Item = usize>, rank: Rank) {
        indexes.into_iter().for_each(|index| self.keep(index, rank));
    }

    pub fn merge(&self, index: usize) {
        self.mark(index, Fate::Merged);
    }

    pub fn merge_all(&self, indexes: impl IntoIterator<Item = usize>) {
        indexes.into_iter().for_each(|index| self.merge(index));
    }

    /// Where a carriage return has joined two texts in one line, a pattern vouches only for the first.
    pub fn noise(&self, index: usize) {
        self.mark(index, if self.line(index).contains('\r') { Fate::Kept(Rank::Unknown) } else { Fate::Noise });
    }

    pub fn noise_all(&self, indexes: impl IntoIterator<Item = usize>) {
        indexes.into_iter().for_each(|index| self.noise(index));
    }

    pub fn rewrite(&self, index: usize, text: impl Into<String>, rank: Rank) {
        self.replace(index, Fate::Merged, text.into(), rank, Group::default());
    }

    pub fn shorten(&self, index: usize, text: impl Into<String>, rank: Rank) {
        self.replace(index, Fate::Noise, text.into(), rank, Group::default());
    }

    /// Rewrites a line as a row of a listing.
    pub fn row(&self, index: usize, text: impl Into<String>, group: Group) {
        self.replace(index, Fate::Merged, text.into(), Rank::Row, group);
    }

    /// Says the tool's own words, taken from merged lines, ahead of the line at `before`, which may be `len()`.
    pub fn insert(&self, before: usize, text: impl Into<String>, rank: Rank) {
        self.add(before, text.into(), rank, Group::default());
    }

    /// Inserts `texts` evenly over the `lines` that they replace, so that a gap among them points near the right part
    /// of the log.
    pub fn spread(&self, lines: Range<usize>, texts: impl ExactSizeIterator<Item = (String, Rank)>) {
        let count = texts.len();
        for (at, (text, rank)) in texts.enumerate() {
            self.insert(lines.start + at * lines.len() / count, text, rank);
        }
    }

    /// Says a count of ours, in square brackets, ahead of the line at `before`. A note is never a verdict.
    pub fn note(&self, before: usize, text: impl AsRef<str>) {
        self.insert(before, format!("[{}]", text.as_ref()), Rank::Name);
    }

    fn replace(&self, index: usize, fate: Fate, text: String, rank: Rank, group: Group) {
        if self.lines.get(index) == Some(&text.as_str()) && group == Group::default() {
            self.keep(index, rank);
        } else if self.is_open(index) {
            self.mark(index, fate);
            self.add(index, text, rank, group);
        }
    }

    fn add(&self, before: usize, text: String, rank: Rank, group: Group) {
        let owner = self.turn.get().offer.owner;
        self.additions.borrow_mut().push(Addition { before: before.min(self.len()), text, rank, owner, group });
    }

    fn mark(&self, index: usize, fate: Fate) {
        if self.is_open(index) {
            let turn = self.turn.get();
            self.marks[index].set((fate, turn.offer.owner));
            self.turn.set(Turn { claimed: true, left_out: turn.left_out || fate == Fate::Noise, ..turn });
        }
    }
}

/// The engine's side of a page.
impl Page<'_> {
    /// Lets one recogniser read, and returns whether it claimed a line.
    pub(crate) fn offer(&self, offer: Offer, read: impl FnOnce(&Self)) -> bool {
        let Offer { owner, may_leave_out, .. } = offer;
        let earlier_additions = self.additions.borrow().len();
        self.turn.set(Turn { offer, ..Turn::default() });
        read(self);
        let turn = self.turn.get();
        if turn.left_out && !may_leave_out {
            self.additions.borrow_mut().truncate(earlier_additions);
            for mark in &self.marks {
                if matches!(mark.get(), (Fate::Merged | Fate::Noise, by) if by == owner) {
                    mark.set((Fate::Kept(Rank::Unknown), owner));
                }
            }
        }
        turn.claimed
    }

    pub(crate) fn owner(&self, index: usize) -> Owner {
        self.marks[index].get().1
    }

    /// The additions in the order in which they are said.
    pub(crate) fn take_additions(&self) -> Vec<Addition> {
        let mut additions = self.additions.take();
        additions.sort_by_key(|addition| addition.before);
        additions
    }
}
