//! cargo's progress lines and rustc's diagnostics.

use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{fits, fits_any, is_blank, starts_with_any};

pub const CARGO: Recogniser = Recogniser {
    name: "cargo",
    reads: "cargo build, check, clippy, doc, run and install; rustc",
    cues: &["   Compiling ", "    Checking ", "  Downloaded ", "    Finished ", " --> "],
    programs: &[],
    read,
};

const PROGRESS: &[&str] = &[
    "   Compiling * v#*",
    "    Checking * v#*",
    " Documenting * v#*",
    "  Downloaded *",
    " Downloading crates ...",
    "       Fresh * v#*",
    "    Updating * index",
    "     Locking # package*",
    "    Blocking waiting for file lock*",
];
const HINTS: &[&str] = &[
    "Some errors have detailed explanations: *",
    "For more information about * error, try `rustc --explain *",
    "= note: `*` *on by default",
    "= help: for further information visit *",
    "= help: to override `-D *",
];

fn read(page: &Page) {
    let mut last_step = None;
    for (index, line) in page.open() {
        if fits_any(line, PROGRESS) {
            last_step.replace(index).inspect(|earlier| page.noise(*earlier));
        } else if fits_any(line, HINTS) {
            page.noise(index);
        } else if line.starts_with("    Finished ") || line.starts_with("error: could not compile") {
            // Until then, the last step shows what was running.
            last_step.take().inspect(|step| page.noise(*step));
            page.keep(index, Rank::Name);
        } else if starts_with_any(line, &["error", "warning"]) && page.line(index + 1).trim_start().starts_with("--> ")
        {
            read_diagnostic(page, index);
        }
    }
}

fn read_diagnostic(page: &Page, start: usize) {
    let is_error = page.line(start).starts_with("error");
    page.keep_all(start..start + 2, if is_error { Rank::Name } else { Rank::Detail });
    let end = page.end_of(start + 2, |line| !is_blank(line) && !starts_with_any(line, &["error", "warning"]));
    for (index, line) in page.open_in(start + 2..end) {
        let text = line.trim();
        if text.bytes().all(|b| b" |^-+~".contains(&b)) || fits_any(text, HINTS) {
            page.noise(index);
        } else if fits_any(text, &["# |*", "|*", "= *"]) || fits(line, "help: *") {
            page.keep(index, if is_error { Rank::Cause } else { Rank::Detail });
        }
    }
    if is_blank(page.line(end)) {
        page.merge(end);
    }
}
