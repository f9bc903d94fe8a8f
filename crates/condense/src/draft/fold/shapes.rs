//! Which lines are alike.
//!
//! A line's *form* is its words with numbers and ids blanked. Its *shape* also blanks the words that are uncommon among
//! lines which start as it does, so that lines which differ only in a name or a path have one shape.

use rustc_hash::FxHashMap;

/// Lines differ early; this bounds the work on very long ones.
const MAX_WORDS: usize = 40;
/// A word is part of a shape if one in this many of the lines that start alike has it, and at least `MIN_USES` do.
const COMMON_ONE_IN: u32 = 50;
const MIN_USES: u32 = 5;
/// Likewise for a first word among all lines.
const LEAD_ONE_IN: u32 = 500;
const OPENING_WORDS: usize = 3;
const BLANK: u64 = 1;

/// Hashes: equal for lines that are alike in that way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Likeness {
    /// Whether it is indented, and its first word, with a path or a name blanked.
    pub lead: u64,
    pub form: u64,
    pub shape: u64,
    /// Whether a shape has anything but blanks. Lines that share only their number of words are not alike.
    pub has_template: bool,
    pub words: u8,
}

pub fn likenesses(lines: &[&str]) -> Vec<Likeness> {
    let (mut words, mut ends) = (Vec::new(), Vec::with_capacity(lines.len()));
    for line in lines {
        push_words(line.split('\n').next().unwrap_or("").as_bytes(), &mut words);
        ends.push(words.len());
    }
    let words_of = |at: usize| &words[if at == 0 { 0 } else { ends[at - 1] }..ends[at]];

    let mut uses = Counter::new(words.len());
    (0..lines.len()).filter_map(|at| words_of(at).first()).for_each(|first| uses.add(u64::from(*first)));
    let common_lead = (lines.len() as u32 / LEAD_ONE_IN).max(MIN_USES);
    let lead = |at: usize| {
        let first = words_of(at).first().map_or(0, |first| u64::from(*first));
        mix(u64::from(lines[at].starts_with([' ', '\t'])), if uses.get(first) >= common_lead { first } else { BLANK })
    };
    let leads: Vec<u64> = (0..lines.len()).map(lead).collect();

    let mut lines_by_lead: FxHashMap<u64, u32> = FxHashMap::default();
    for (at, lead) in leads.iter().enumerate() {
        *lines_by_lead.entry(*lead).or_default() += 1;
        words_of(at).iter().for_each(|word| uses.add(mix(*lead, u64::from(*word))));
    }
    let likeness = |(at, lead): (usize, u64)| {
        let common = (lines_by_lead[&lead] / COMMON_ONE_IN).max(MIN_USES);
        let mut likeness =
            Likeness { lead, form: 0, shape: lead, has_template: false, words: words_of(at).len() as u8 };
        for word in words_of(at).iter().map(|word| u64::from(*word)) {
            let is_common = uses.get(mix(lead, word)) >= common;
            likeness.form = mix(likeness.form, word);
            likeness.shape = mix(likeness.shape, if is_common { word } else { BLANK });
            likeness.has_template |= is_common;
        }
        likeness
    };
    leads.iter().copied().enumerate().map(likeness).collect()
}

/// A hash of the first few plain words. Errors of one sort share it, however their details differ.
pub fn opening(line: &str) -> u64 {
    let words = line.as_bytes().split(|byte| *byte == b' ').filter(|word| word.len() > 1);
    let words = words.filter(|word| word.iter().all(|byte| byte.is_ascii_alphabetic() || b":.[]".contains(byte)));
    words.take(OPENING_WORDS).flatten().fold(0, |hash, byte| mix(hash, u64::from(*byte)))
}

/// Hashes each word, with its numbers and ids blanked.
fn push_words(line: &[u8], words: &mut Vec<u32>) {
    for word in line.split(|byte| matches!(byte, b' ' | b'\t' | b',' | b'\r')).filter(|w| !w.is_empty()).take(MAX_WORDS)
    {
        let (mut hash, mut at) = (0, 0);
        while at < word.len() {
            let (start, mut run, mut has_digit, mut is_hex) = (at, hash, false, true);
            while let Some(byte) = word.get(at).filter(|byte| byte.is_ascii_alphanumeric()) {
                (has_digit, is_hex) = (has_digit | byte.is_ascii_digit(), is_hex & byte.is_ascii_hexdigit());
                (run, at) = (mix(run, u64::from(*byte)), at + 1);
            }
            hash = if has_digit || is_hex && at - start >= 7 { mix(hash, BLANK) } else { run };
            if let Some(sign) = word.get(at) {
                (hash, at) = (mix(hash, u64::from(*sign)), at + 1);
            }
        }
        words.push((hash >> 32) as u32);
    }
}

fn mix(hash: u64, next: u64) -> u64 {
    (hash.rotate_left(23) ^ next).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Counts hashes in a table of fixed size. A collision can only make a rare word seem commoner.
struct Counter(Vec<u16>);

impl Counter {
    fn new(keys: usize) -> Self {
        Self(vec![0; (4 * keys).next_power_of_two().clamp(1 << 12, 1 << 20)])
    }

    fn slot(&self, key: u64) -> usize {
        (mix(0, key) >> 40) as usize & (self.0.len() - 1)
    }

    fn add(&mut self, key: u64) {
        let slot = self.slot(key);
        self.0[slot] = self.0[slot].saturating_add(1);
    }

    fn get(&self, key: u64) -> u32 {
        u32::from(self.0[self.slot(key)])
    }
}
