//! Looks for the recognisers' several hundred cues in one text, of which nearly all are absent.

use memchr::memmem;

const SLOTS: usize = 1 << 14;

pub struct Haystack {
    text: String,
    /// Which hashes of three bytes in a row occur. Most cues have one that does not, and so need no search.
    has_triple: Vec<bool>,
}

impl Haystack {
    /// Each line has a `\n` before and after it.
    pub fn new<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut text = String::from("\n");
        lines.for_each(|line| text.extend([line, "\n"]));
        let mut has_triple = vec![false; SLOTS];
        slots(&text).for_each(|slot| has_triple[slot] = true);
        Self { text, has_triple }
    }

    pub fn contains(&self, cue: &str) -> bool {
        slots(cue).all(|slot| self.has_triple[slot]) && memmem::find(self.text.as_bytes(), cue.as_bytes()).is_some()
    }
}

fn slots(text: &str) -> impl Iterator<Item = usize> {
    let slot = |triple: &[u8]| usize::from(triple[0]) << 7 ^ usize::from(triple[1]) << 4 ^ usize::from(triple[2]);
    text.as_bytes().windows(3).map(move |triple| slot(triple) % SLOTS)
}
