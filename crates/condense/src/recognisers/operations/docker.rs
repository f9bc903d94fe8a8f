//! docker build, pull, push and compose.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::chatter::{self, Chatter};
use crate::page::{Page, Rank};
use crate::recognisers::{Recogniser, packages};
use crate::text::scan::{consists_of, fits, fits_any, has_alarm, is_blank, is_number};

pub const BUILD: Recogniser = Recogniser {
    name: "docker-build",
    reads: "docker build and compose build",
    cues: &[" [internal] load ", " DONE 0.", " exporting to image"],
    programs: &[],
    read: read_build,
};

const BUILD_PROGRESS: &[&str] = &[
    "building with * driver",
    "[auth] *",
    "transferring *",
    "resolve *",
    "sha256:*",
    "extracting sha256:*",
    "exporting layers*",
    "exporting manifest *",
    "exporting config *",
    "exporting attestation *",
    "unpacking to *",
    "resolving provenance for *",
    "DONE #s",
    "...",
];

fn read_build(page: &Page) {
    // What the steps printed, which the recap of a failed one repeats.
    let mut printed = FxHashSet::default();
    let mut last_step = "";
    // For each step, what its package manager is working on. That stays if trouble follows, or the step never ends.
    let mut under_way = FxHashMap::default();
    // The titles of BuildKit's own steps. One stays if its step fails or hangs: it names the image or the file.
    let mut loading = FxHashMap::default();
    for (index, line) in page.open() {
        let Some((step, text)) = step_line(line) else {
            if printed.contains(line) || line.starts_with("------") && consists_of(line, "-") {
                page.noise(index);
            }
            continue;
        };
        let is_last = index + 1 == page.len();
        if text.starts_with("DONE ") {
            under_way.remove(step).inspect(|(work, _)| page.noise(*work));
            loading.remove(step).inspect(|title| page.noise(*title));
        }
        match timed(text) {
            Some(output) => {
                printed.insert(text);
                if is_blank(output) || packages::is_noise(output) && !is_last {
                    page.noise(index);
                } else if packages::is_step(output) && !is_last {
                    under_way.insert(step, (index, output)).inspect(|(earlier, _)| page.noise(*earlier));
                } else {
                    if let Some((at, work)) = has_alarm(output).then(|| under_way.remove(step)).flatten() {
                        page.shorten(at, format!("{step} {work}"), Rank::Unknown);
                    }
                    // Steps run side by side, so a line names its step unless it follows another of the same.
                    let margin = if std::mem::replace(&mut last_step, step) == step { "" } else { step };
                    page.shorten(index, format!("{margin} {output}"), Rank::Unknown);
                }
            }
            None if fits(text, "[*internal] load *") => {
                loading.insert(step, index).inspect(|earlier| page.noise(*earlier));
            }
            None if chatter::fits_calmly(text, BUILD_PROGRESS) && !is_last => page.noise(index),
            None => {
                last_step = step;
                page.keep(index, Rank::Name);
            }
        }
    }
    under_way.iter().for_each(|(step, (at, work))| page.shorten(*at, format!("{step} {work}"), Rank::Unknown));
}

/// Splits `#8 text`.
fn step_line(line: &str) -> Option<(&str, &str)> {
    line.split_once(' ').filter(|(step, _)| step.strip_prefix('#').is_some_and(is_number))
}

/// What a step printed, after the seconds that it has run.
fn timed(text: &str) -> Option<&str> {
    let (seconds, output) = text.split_once(' ').unwrap_or((text, ""));
    (seconds.contains('.') && fits(seconds, "#")).then_some(output)
}

pub const DOCKER: Recogniser = Recogniser {
    name: "docker",
    reads: "docker pull, push and compose up",
    cues: &[" Pulling fs layer", " Pull complete", ": Preparing\n", ": Layer already exists", " Container ", " ---> "],
    programs: &[],
    read: |page| {
        CHATTER.read_with(page, is_layer_progress);
        chatter::keep_last_states(page, compose_state);
    },
};

const CHATTER: Chatter = Chatter {
    noise: &[" ---> Running in *", "*Removing intermediate container *", " ---> Removed intermediate container *"],
    verdicts: &["Digest: sha256:*", "*: digest: sha256:*", " * Pulled"],
    ..Chatter::NONE
};
const LAYER_STATES: &[&str] = &[
    "Pulling fs layer*",
    "Waiting*",
    "Downloading*",
    "Verifying Checksum*",
    "Download complete*",
    "Extracting*",
    "Pull complete*",
    "Already exists*",
    "Preparing",
    "Pushed",
    "Layer already exists",
    "Mounted from *",
];
const PASSING_STATES: &[&str] =
    &["Creating", "Created", "Recreate", "Starting", "Waiting", "Stopping", "Stopped", "Removing", "Restarting"];

fn is_layer_progress(line: &str) -> bool {
    let Some((layer, state)) = line.trim_start().split_once(' ') else { return false };
    let layer = layer.trim_end_matches(':');
    layer.len() == 12
        && layer.bytes().all(|b| b.is_ascii_hexdigit())
        && fits_any(state, LAYER_STATES)
        && !has_alarm(state)
}

fn compose_state(line: &str) -> Option<(&str, bool)> {
    let (subject, state) = line.trim().rsplit_once(' ')?;
    fits_any(subject, &["Container *", "Network *", "Volume *"])
        .then(|| (subject.trim_end(), PASSING_STATES.contains(&state)))
}
