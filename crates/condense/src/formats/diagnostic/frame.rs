//! Source code quoted beside a gutter, with marks and labels under it or a suggested change in it.
//!
//! ```text
//! 41 |     let total = 0;
//! 42 |     total.len()
//!    |           ^^^ method not found
//! ```

use super::{Diagnostic, Level};
use crate::page::Page;
use crate::text::scan::{consists_of, counted, fits, indent, is_blank, is_number};

/// A longer change is a formatter's, and is applied by running it.
pub const MAX_CHANGED_LINES: usize = 8;

/// Bounds the look ahead. The rest of a longer frame stays as it is.
const MAX_ROWS: usize = 400;

#[derive(Default)]
pub struct Frame<'a> {
    pub end: usize,
    /// The lines with a mark under them. The others are only context.
    quotes: Vec<Quote<'a>>,
    changes: Vec<(char, &'a str)>,
}

struct Quote<'a> {
    number: &'a str,
    code: &'a str,
    /// Each with the column at which it starts.
    labels: Vec<(usize, &'a str)>,
    /// Whether it is one of several lines that a mark spans.
    is_in_span: bool,
}

enum Row<'a> {
    Code { number: &'a str, code: &'a str, is_in_span: bool },
    Marks(&'a str),
    Change(char, &'a str),
    Ellipsis,
}

impl<'a> Frame<'a> {
    /// Numbered lines that nothing points at are not a frame.
    pub fn read(page: &Page<'a>, start: usize) -> Option<Self> {
        let mut frame = Self { end: start, ..Self::default() };
        let mut unmarked = None;
        let rows = (start..start + MAX_ROWS).map_while(|index| row(page.line(index)).filter(|_| page.is_open(index)));
        for row in rows {
            match row {
                Row::Code { number, code, is_in_span } => {
                    unmarked = Some(Quote { number, code, labels: Vec::new(), is_in_span });
                    frame.quotes.extend(unmarked.take_if(|_| is_in_span));
                }
                Row::Marks("") | Row::Ellipsis => {}
                Row::Marks(marks) => {
                    frame.quotes.extend(unmarked.take());
                    let label = label(marks);
                    let column = page.line(frame.end).trim_end().chars().count() - label.chars().count();
                    frame.quotes.last_mut()?.labels.extend((!label.is_empty()).then_some((column, label)));
                }
                Row::Change(sign, code) if frame.end > start => frame.changes.push((sign, code)),
                Row::Change(..) => return None,
            }
            frame.end += 1;
        }
        (!frame.quotes.is_empty() || !frame.changes.is_empty()).then_some(frame)
    }

    /// Adds the frame that shows the diagnostic's own place.
    pub fn locate(mut self, diagnostic: &mut Diagnostic<'a>) {
        self.quotes.iter_mut().for_each(|quote| quote.labels.retain(|(_, label)| !diagnostic.message.contains(label)));
        let line = diagnostic.place.line();
        let says_more = |quote: &Quote| {
            quote.labels.iter().any(|(_, label)| diagnostic.level == Level::Error || !fits(label, "* in this *"))
        };
        let shows_spans =
            diagnostic.level == Level::Error || self.quotes.iter().any(|it| it.is_in_span && says_more(it));
        self.quotes.retain(|quote| quote.number == line || says_more(quote) || quote.is_in_span && shows_spans);
        if let [quote] = &self.quotes[..]
            && quote.number == line
        {
            diagnostic.source = Some(quote.code.trim_start());
            diagnostic.details.extend(quote.labels());
            self.quotes.clear();
        }
        diagnostic.details.extend(self.lines());
    }

    /// The marked lines with their labels, and the changes.
    pub fn lines(&self) -> Vec<String> {
        // The lines of a span keep their depth relative to each other, which in some languages is their meaning.
        let spanned = self.quotes.iter().filter(|quote| quote.is_in_span && !is_blank(quote.code));
        let margin = spanned.map(|quote| indent(quote.code)).min().unwrap_or(0);
        let quoted = |quote: &Quote| {
            let code = &quote.code[margin.min(indent(quote.code))..];
            [Some(format!("{} | {code}", quote.number)), quote.labels()]
        };
        self.quotes.iter().flat_map(quoted).flatten().chain(changed_lines(&self.changes)).collect()
    }
}

impl Quote<'_> {
    /// Tools draw the rightmost label first. Without the marks, only the order says which code each is about.
    fn labels(&self) -> Option<String> {
        let mut labels = self.labels.clone();
        labels.sort_by_key(|(column, _)| *column);
        let texts: Vec<&str> = labels.into_iter().map(|(_, text)| text).collect();
        (!texts.is_empty()).then(|| format!("^ {}", texts.join("; ")))
    }
}

/// A suggested change, with its indent: that may be all that changes. Where one line replaces another,
/// the old one is already in the file.
fn changed_lines(changes: &[(char, &str)]) -> Vec<String> {
    let shown = match changes {
        [('-', _), ('+', _)] => &changes[1..],
        _ if changes.len() > MAX_CHANGED_LINES => return vec![format!("[{}]", counted(changes.len(), "changed line"))],
        _ => changes,
    };
    shown.iter().map(|(sign, code)| format!("{sign} {code}")).collect()
}

/// Whether a line only points at the one above it.
pub fn is_underline(line: &str) -> bool {
    line.contains(['^', '~']) && consists_of(line.trim().trim_end_matches("..."), "^~ \t")
}

fn row(line: &str) -> Option<Row<'_>> {
    let text = line.trim_start_matches([' ', '>']);
    if text == "..." {
        return Some(Row::Ellipsis);
    }
    if let Some(added) = text.strip_prefix("+++ |+") {
        return Some(Row::Change('+', added));
    }
    let (number, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let mut chars = rest.trim_start().chars();
    let (gutter, rest) = (chars.next()?, chars.as_str());
    match gutter {
        '|' | '│' | '╵' if is_number(number) => {
            // A span of several lines is drawn down the left of its code.
            let spanned = [" | ", " / "].iter().find_map(|edge| rest.strip_prefix(edge));
            Some(Row::Code { number, code: spanned.unwrap_or(rest.trim_start()), is_in_span: spanned.is_some() })
        }
        '|' | '│' | '╵' => Some(Row::Marks(rest.trim())),
        // A sign at the margin starts an item of someone else's list.
        _ if line.starts_with(gutter) => None,
        '+' | '-' | '~' if rest.is_empty() || rest.starts_with(' ') => {
            Some(Row::Change(gutter, rest.get(1..).unwrap_or("")))
        }
        _ => None,
    }
}

/// What follows the marks on a line under the code.
fn label(mut text: &str) -> &str {
    loop {
        let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
        if word.contains("___") {
            let drawn = word.len() - word.trim_start_matches(['_', '|', '^', '-']).len();
            if drawn < word.len() {
                return &text[drawn..];
            }
        } else if word.is_empty() || word != "`-" && !consists_of(word, "^~-+_|/─┬╰│") {
            return text;
        }
        text = rest.trim_start();
    }
}
