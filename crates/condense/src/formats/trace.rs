//! Stack traces: the frames of the user's own code stay, and those of libraries and runtimes go.

use std::ops::Range;

use crate::page::{Page, Rank};
use crate::text::scan::{contains_any, fits, indent, starts_with_any};

const LIBRARY_FOLDERS: &[&str] = &[
    "/site-packages/",
    "/dist-packages/",
    "/lib/python",
    "<frozen ",
    "node_modules/",
    "/rustc/",
    "/.cargo/registry/",
    "/rustlib/",
    "/pkg/mod/",
];

pub fn is_library_path(path: &str) -> bool {
    contains_any(path, LIBRARY_FOLDERS)
}

/// Rust's frames in `range`: `  4: symbol`, then `at path:line` where it is known.
pub fn rust_frames(page: &Page, range: Range<usize>) {
    const RUNTIME: &[&str] =
        &["std::", "core::", "alloc::", "test::", "__", "rust_begin_unwind", "<unknown>", "start_thread", "clone"];
    let mut in_trace = false;
    for (index, line) in page.open_in(range) {
        let symbol = line.split_once(": ").filter(|_| indent(line) > 0 && fits(line.trim_start(), "#: *"));
        let Some((_, symbol)) = symbol else {
            in_trace = line == "stack backtrace:";
            continue;
        };
        let place = page.line(index + 1).trim_start().strip_prefix("at ");
        if place.is_none() && !in_trace {
            continue;
        }
        in_trace = true;
        let frame = index..index + 1 + usize::from(place.is_some());
        match place.map_or_else(|| starts_with_any(symbol, RUNTIME), is_library_path) {
            true => page.noise_all(frame),
            false => {
                let text = place.map_or_else(|| line.to_owned(), |place| format!("{line} at {place}"));
                page.rewrite(index, text, Rank::Cause);
                frame.for_each(|at| page.merge(at));
            }
        }
    }
}

/// Go's frames in `range`: a call, then a tab and `path:line +0x45`.
pub fn go_frames(page: &Page, range: Range<usize>) {
    for (index, call) in page.open_in(range) {
        let Some(place) = page.line(index + 1).strip_prefix('\t').filter(|place| fits(place, "*.*:#*")) else {
            continue;
        };
        let function = call.strip_prefix("created by ").or_else(|| Some(call.strip_suffix(')')?.rsplit_once('(')?.0));
        let Some(function) = function.filter(|_| indent(call) == 0) else { continue };
        let place = place.split_once(" +0x").map_or(place, |(place, _)| place);
        if is_library_path(place)
            || is_go_standard(function, place) && !page.cwd.is_some_and(|cwd| place.starts_with(cwd))
        {
            page.noise_all(index..index + 2);
        } else {
            let call = if call.ends_with(')') { function } else { call };
            page.shorten(index, format!("{call} {place}"), Rank::Cause);
            page.noise(index + 1);
        }
    }
}

/// A standard package has no dot in its first element, and lives under `src/` by its import path.
fn is_go_standard(function: &str, place: &str) -> bool {
    let package = function.split('.').next().unwrap_or(function);
    place.starts_with("_testmain.go") || place.contains("/src/runtime/") || place.contains(&format!("/src/{package}/"))
}
