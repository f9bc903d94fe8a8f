//! Kotlin's compiler under Gradle, where a letter for the severity comes before the place. `kotlinc` itself prints
//! `path:line:column: message`, which needs no recogniser of its own.

use crate::formats::diagnostic::{self, Block, Diagnostic, Level, Place};
use crate::page::Page;
use crate::recognisers::Recogniser;

pub const KOTLIN: Recogniser = Recogniser {
    name: "kotlin",
    reads: "Kotlin's compiler under Gradle",
    cues: &["\ne: file://", "\nw: file://"],
    programs: &[],
    read: |page| diagnostic::read(page, read_block),
};

/// `e: file:///src/Cart.kt:9:23 Unresolved reference 'tax'.`
fn read_block<'a>(page: &Page<'a>, start: usize) -> Option<Block<'a>> {
    let (letter, rest) = page.line(start).split_once(": file://")?;
    let (level, word) = match letter {
        "e" => (Level::Error, "e:"),
        "w" => (Level::Warning, "w:"),
        _ => return None,
    };
    let (place, message) = Place::split(rest).filter(|(_, message)| message.starts_with(' '))?;
    Some(Block::of(Diagnostic::new(level, place, [word, message].concat()), start + 1))
}
