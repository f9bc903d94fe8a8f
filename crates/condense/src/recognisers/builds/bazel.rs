//! Bazel's progress and its summary of test targets. What an action or a test printed is left to other recognisers.

use crate::formats::chatter::Chatter;
use crate::formats::test_run::{drop_passes, drop_skips};
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{fits, fits_any, indent, squeeze};

pub const BAZEL: Recogniser = Recogniser {
    name: "bazel",
    reads: "bazel build and test",
    cues: &["\nComputing main repo mapping:", "\nINFO: Analyzed ", ", Critical Path: "],
    programs: &["bazel", "bazelisk"],
    read,
};

const PROGRESS: &[&str] = &[
    "Computing main repo mapping:",
    "Loading:",
    "Loading: # packages loaded",
    "Analyzing: # targets (*)",
    "Analyzing: target * (# packages loaded*)",
];
/// `[1,204 / 3,310] Compiling …`, told from a program's own counter by what Bazel says of the action.
const ACTIONS: &[&str] = &[
    "[#* / #*] *; #s *",
    "[#* / #*] * actions*)",
    "[#* / #*] *no actions running",
    "[#* / #*] *checking cached actions",
    "[#* / #*] *[Prepa] *",
    "[#* / #*] *[Sched] *",
];

const CHATTER: Chatter = Chatter {
    noise: &[
        "INFO: Analyzed * (# package* loaded, # target* configured*).",
        "INFO: # process*: #*.",
        "There were tests whose specified size is too big. *",
    ],
    verdicts: &["INFO: Build completed*", "ERROR: Build did NOT complete successfully", "FAILED: Build did NOT *"],
    ..Chatter::NONE
};

fn read(page: &Page) {
    for (build, end) in page.sections(|line| fits(line, "INFO: Elapsed time: #s*")) {
        let mut progress = page.find_in(build, is_progress);
        // In a run that was cut off, the last says what it was waiting for.
        progress.pop_if(|_| end.is_none() && page.is_last);
        page.noise_all(progress);
    }
    CHATTER.read(page);
    for (run, verdict) in page.sections(|line| fits(line, "Executed # out of # test*: *")) {
        let (mut passes, mut skips) = (Vec::new(), Vec::new());
        for (index, line) in page.open_in(run).filter(|(_, line)| line.starts_with("//") || line.starts_with('@')) {
            // Indented lines below a target, such as its log or its cases, need its name.
            let is_alone = indent(page.line(index + 1)) == 0;
            if is_alone && fits(line, "* PASSED in #s") {
                passes.push(index);
            } else if is_alone && verdict.is_some() && fits_any(line, &["* NO STATUS", "* SKIPPED"]) {
                skips.push(index);
            } else if fits_any(line, &["* in #s", "* FAILED TO BUILD"]) {
                page.rewrite(index, squeeze(line), Rank::Name);
            }
        }
        drop_passes(page, &passes, verdict.is_some());
        drop_skips(page, &skips);
        verdict.inspect(|index| page.keep(*index, Rank::Name));
    }
    page.keep_all(page.find(|line| line.starts_with("ERROR: /")), Rank::Cause);
}

fn is_progress(line: &str) -> bool {
    fits_any(line.trim_ascii_end(), PROGRESS) || line.starts_with('[') && fits_any(line, ACTIONS)
}
