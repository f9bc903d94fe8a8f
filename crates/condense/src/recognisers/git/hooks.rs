//! The runners of commit hooks and tasks: their notices that a step began or ended well.

use rustc_hash::FxHashMap;

use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{counted, fits, fits_any};

pub const HOOKS: Recogniser = Recogniser {
    name: "hooks",
    reads: "lint-staged, pre-commit, and mise's timings",
    cues: &["\n[COMPLETED] ", "...Passed\n", ")Skipped\n", "Finished in "],
    programs: &["pre-commit", "prek", "git commit", "git push"],
    read,
};

/// How pre-commit ends the line of a hook that had nothing to say. One that the user had it skip is not among them.
const QUIET_ENDINGS: [&str; 2] = ["...Passed", "...(no files to check)Skipped"];
const MIN_QUIET_HOOKS: usize = 3;

fn read(page: &Page) {
    read_lint_staged(page);
    if page.knows_tool(&["*...(no files to check)Skipped", "- hook id: *"]) {
        read_pre_commit(page);
    }
    if page.may_leave_out() {
        page.noise_all(page.find(|line| fits_any(line, &["[*] Finished in #ms", "[*] Finished in #s"])));
    }
}

fn read_pre_commit(page: &Page) {
    for (index, line) in page.open() {
        // A verbose hook's output follows its line whatever the outcome.
        let has_output = page.line(index + 1).starts_with("- hook id: ");
        if let Some((hook, outcome)) = line.rsplit_once("...")
            && (matches!(outcome, "Failed" | "Skipped") || has_output)
        {
            page.rewrite(index, format!("{}...{outcome}", hook.trim_end_matches('.')), Rank::Name);
        }
    }
    let quiet = QUIET_ENDINGS.map(|ending| (ending.trim_start_matches('.'), page.find(|line| line.ends_with(ending))));
    if quiet.iter().map(|(_, lines)| lines.len()).sum::<usize>() < MIN_QUIET_HOOKS {
        return;
    }
    // Counted apart, as a run in which every hook was skipped has checked nothing.
    for (ending, lines) in quiet {
        let note = format!("{} ending in {ending} left out", counted(lines.len(), "line"));
        lines.last().inspect(|last| page.note(**last, note));
        page.noise_all(lines);
    }
}

/// A step that started and never ended is what was running.
fn read_lint_staged(page: &Page) {
    if !page.lines.iter().any(|line| line.contains("Running tasks for staged files")) {
        return;
    }
    let has_line = |start| page.lines.iter().any(|line| line.starts_with(start));
    let (has_ended, has_failure) = (has_line("[COMPLETED] Cleaning up "), has_line("[FAILED] "));
    // Tasks of one name may run side by side.
    let mut running: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, line) in page.open() {
        let Some((tag, title)) = line.split_once(' ') else { continue };
        let is_group = fits(title, "* — * file*");
        match tag {
            // Its tasks say how far a group got, and one with a failure never ends.
            "[STARTED]" if is_group => page.noise(index),
            "[STARTED]" => running.entry(step_name(title)).or_default().push(index),
            "[COMPLETED]" | "[SKIPPED]" | "[FAILED]" => {
                page.noise_all(running.get_mut(step_name(title)).and_then(Vec::pop));
                // What stays says which tasks ran, and what became of the user's changes if the run went wrong.
                let is_housekeeping = match title.split(' ').next() {
                    Some("Backed") => has_ended && !has_failure,
                    Some("Hiding") => has_ended,
                    Some("Reverting") => false,
                    _ => is_group || title.ends_with("..."),
                };
                if is_housekeeping && tag != "[FAILED]" {
                    page.noise(index);
                }
            }
            _ => {}
        }
    }
}

/// What a step's title has both as it starts and as it ends.
fn step_name(title: &str) -> &str {
    match title.rsplit_once(" [") {
        _ if fits(title, "Back* up original state*") => "original state",
        Some((task, outcome)) if outcome.ends_with(']') && !outcome.contains(char::is_lowercase) => task,
        _ => title,
    }
}
