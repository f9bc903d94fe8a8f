//! Which lines of a log its result left out, in a small file beside the log: a version, then one `A-B` to a line.

use std::fs;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::sys::files;

const VERSION_LINE: &str = "version 1";

pub fn path_beside(log: &Path) -> PathBuf {
    log.with_extension("left-out")
}

pub fn write(log: &Path, ranges: &[RangeInclusive<u64>]) -> io::Result<()> {
    let lines: String = ranges.iter().map(|range| format!("{}-{}\n", range.start(), range.end())).collect();
    let mut file = files::create_private(&path_beside(log))?;
    file.write_all(format!("{VERSION_LINE}\n{lines}").as_bytes())
}

/// The ranges in ascending order. `None` if there is no such file, or we cannot read it.
pub fn read(log: &Path) -> Option<Vec<RangeInclusive<u64>>> {
    let text = fs::read_to_string(path_beside(log)).ok()?;
    let mut lines = text.lines();
    lines.next().filter(|first| *first == VERSION_LINE)?;
    let range = |line: &str| {
        let (first, last) = line.split_once('-')?;
        Some(first.parse().ok()?..=last.parse().ok()?)
    };
    lines.map(range).collect()
}
