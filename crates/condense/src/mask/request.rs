//! What a command line asks for. A listing is known by its own form where it has one. The line adds what the output
//! cannot say: that a bare word is a token, or that a grep has left only a part of a document.

use super::queries::{Part, part, renamed};
use super::sources::{Listing, listing};
use crate::command::{Command, Printer, Prints, Program};

/// How many commands within commands are looked into.
const MAX_DEPTH: usize = 3;

#[derive(Clone, PartialEq)]
pub struct Ask {
    pub listing: Listing,
    pub part: Part,
    pub program: Program,
    /// Each line that arrives has one of these, unless there are none.
    words: Vec<String>,
    renamed: Vec<(String, String)>,
}

/// Who prints beside the listings.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Company {
    /// At most an `echo`.
    #[default]
    Nobody,
    /// Other programs, but only after a secret that comes without its name.
    AfterValue,
    Others,
}

#[derive(Clone, Default)]
pub struct Request {
    pub asks: Vec<Ask>,
    pub company: Company,
    /// The rest of the line's printers.
    pub others: Vec<Printer>,
    /// What the line's own `echo`s print, up to any expansion, and whether that is all.
    echoed: Vec<(String, bool)>,
}

impl Request {
    pub fn new(command: &Command) -> Self {
        let mut request = Self::default();
        request.add(command.printers(), 0);
        request
    }

    pub fn any(&self, test: impl Fn(&Ask) -> bool) -> bool {
        self.asks.iter().any(test)
    }

    /// Whether every line is a listing's, or an `echo`'s.
    pub fn is_alone(&self) -> bool {
        self.company == Company::Nobody && !self.asks.is_empty()
    }

    /// Whether a listing of at least this kind arrives as `part`, or with still less around its secrets.
    pub fn has(&self, listing: Listing, part: Part) -> bool {
        self.any(|ask| ask.listing >= listing && ask.part >= part)
    }

    pub fn gives_values(&self) -> bool {
        self.any(|ask| ask.part >= Part::Values)
    }

    /// Whether the agent typed this word itself, as the name of a secret or an object.
    pub fn spells(&self, word: &str) -> bool {
        self.any(|ask| ask.program.args.iter().any(|arg| arg.rsplit(['/', '=']).next() == Some(word)))
    }

    /// Whether a query has `key:field` in it, as `{n:name}` and `custom-columns=NAME:.metadata.name` do.
    pub fn renames(&self, key: &str, field: &str) -> bool {
        self.any(|ask| ask.renamed.iter().any(|(new, old)| new.eq_ignore_ascii_case(key) && old == field))
    }

    pub fn echoes(&self, line: &str) -> bool {
        let is_start = |text: &str| line.starts_with(text) && (!text.is_empty() || line.len() <= 3);
        self.echoed.iter().any(|(text, is_all)| if *is_all { line == text } else { is_start(text) })
    }

    fn add(&mut self, printers: Vec<Printer>, depth: usize) {
        let find = |printer: &Printer| printer.stages.iter().enumerate().find_map(|(at, it)| Some((at, listing(it)?)));
        for printer in printers {
            if let Some((at, listing)) = find(&printer) {
                self.add_listing(listing, &printer, at);
                continue;
            }
            let inner = if depth < MAX_DEPTH { printer.inner() } else { Vec::new() };
            if inner.iter().any(|inner| find(inner).is_some() || inner.inner().iter().any(|it| find(it).is_some())) {
                self.add(inner, depth + 1);
                continue;
            }
            match printer.prints() {
                Prints::Nothing => {}
                Prints::Text(text) => self.echoed.extend(text.lines().take(50).map(|line| {
                    let fixed = line.split(['$', '`', '%']).next().unwrap_or_default();
                    (fixed.to_owned(), fixed.len() == line.len())
                })),
                _ => self.add_company(),
            }
            self.others.push(printer);
        }
    }

    fn add_company(&mut self) {
        let follows_value = self.is_alone() && self.gives_values() || self.company == Company::AfterValue;
        self.company = if follows_value { Company::AfterValue } else { Company::Others };
    }

    fn add_listing(&mut self, listing: Listing, printer: &Printer, at: usize) {
        let (program, later) = (printer.stages[at].clone(), &printer.stages[at + 1..]);
        let Some(part) = part(listing, &program, later) else { return self.add_company() };
        let part = if printer.feeds_compound { part.max(Part::Passed) } else { part };
        let is_passed = part == Part::Passed || printer.feeds_compound;
        let last_filter = later.iter().rfind(|stage| !matches!(&*stage.name, "sort" | "head" | "tail"));
        let words = last_filter.filter(|_| !is_passed).map(Program::sought_words).unwrap_or_default();
        // Beside a listing of something else, a line without a name is not for that reason a secret.
        if is_passed || self.any(|other| (other.part >= Part::Values) != (part >= Part::Values)) {
            self.add_company();
        }
        let renamed = renamed(printer.stages[at..].iter().flat_map(|stage| &stage.args));
        let ask = Ask { listing, part, program, words, renamed };
        self.asks.extend((!self.asks.contains(&ask)).then_some(ask));
    }
}

impl Ask {
    /// Whether a filter or a query has cut up the listing, and `line` may be what is left.
    pub fn may_leave(&self, line: &str) -> bool {
        let has_word = |lower: String| self.words.iter().any(|word| lower.contains(word));
        self.part != Part::Whole && (self.words.is_empty() || has_word(line.to_lowercase()))
    }
}
