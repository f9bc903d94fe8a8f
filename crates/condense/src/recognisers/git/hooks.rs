//! The runners of commit hooks and tasks: their notices that a step began or ended well.

use rustc_hash::FxHashSet;

use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{counted, fits, fits_any};

pub const HOOKS: Recogniser = Recogniser {
    name: "hooks",
    reads: "lint-staged, pre-commit, and mise's timings",
    cues: &["\n[COMPLETED] ", "...Passed\n", "Skipped\n", "Finished in "],
    programs: &[],
    read,
};

fn read(page: &Page) {
    read_lint_staged(page);
    let passes = page.find(is_quiet_hook);
    if let [_, _, .., last] = passes[..] {
        page.note(last, format!("{} ending in Passed or Skipped left out", counted(passes.len(), "line")));
        page.noise_all(passes);
    }
    for (index, line) in page.open() {
        if let Some(hook) = line.strip_suffix("...Failed") {
            page.rewrite(index, format!("{}...Failed", hook.trim_end_matches('.')), Rank::Name);
        } else if fits_any(line, &["[*] Finished in #ms", "[*] Finished in #s"]) && page.may_leave_out() {
            page.noise(index);
        }
    }
}

fn is_quiet_hook(line: &str) -> bool {
    line.ends_with("...Passed") || line.ends_with("Skipped") && line.contains("...")
}

/// A step that started and never ended is what was running.
fn read_lint_staged(page: &Page) {
    let step = |line: &'_ str| {
        ["[COMPLETED] ", "[SKIPPED] ", "[FAILED] "].iter().find_map(|tag| line.strip_prefix(tag)).map(key)
    };
    let ended: FxHashSet<String> = page.open().filter_map(|(_, line)| step(line)).collect();
    if !page.lines.iter().any(|line| line.contains("Running tasks for staged files")) {
        return;
    }
    let has_failure = page.lines.iter().any(|line| line.starts_with("[FAILED] "));
    for (index, line) in page.open() {
        let is_over = line.strip_prefix("[STARTED] ").is_some_and(|started| ended.contains(&key(started)));
        // The tasks' own names say what checked or changed the files.
        let is_housekeeping = line.ends_with("...") || fits(line, "* — * file*");
        let is_stash = fits(line, "[COMPLETED] Backed up original state*") && !has_failure;
        if is_over || is_stash || is_housekeeping && fits_any(line, &["[COMPLETED] *", "[SKIPPED] *"]) {
            page.noise(index);
        }
    }
}

/// A step's title changes as it ends: `Backing up…` to `Backed up…`, `*.md — 0 files` to `*.md — no files`.
fn key(title: &str) -> String {
    title.split([' ', '—']).next().unwrap_or(title).trim_end_matches("ing").trim_end_matches("ed").to_owned()
}
