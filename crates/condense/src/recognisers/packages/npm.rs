//! npm, pnpm, Yarn and Bun.

use crate::formats::chatter::{self, Chatter};
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{consists_of, contains_any, fits, is_blank};

pub const NPM: Recogniser = Recogniser {
    name: "npm",
    reads: "npm, pnpm, yarn and bun: install, outdated and why",
    cues: &["\nnpm ", "\nProgress: resolved ", "] Fetching packages", "➤ YN0", " looking for funding", "│ Package "],
    programs: &["pnpm", "yarn", "bun"],
    read,
};

pub const CHATTER: Chatter = Chatter {
    noise: &[
        "npm http fetch * 200 *",
        "npm http fetch * 304 *",
        "npm http cache *",
        "npm notice",
        "npm notice New * version of npm available!*",
        "npm notice Changelog: *",
        "npm notice To update run: *",
        "# package* looking for funding",
        "  run `npm fund` for details",
        "info Visit https://* for documentation about this command.",
        "➤ YN0013: *",
        "➤ YN0000: └ Completed*",
    ],
    steps: &[
        "Progress: resolved #, reused #*",
        "[#/#] Resolving packages...",
        "[#/#] Fetching packages...",
        "[#/#] Linking dependencies...",
        "[#/#] Building fresh packages...",
        "➤ YN0000: ┌ * step",
    ],
    verdicts: &["Packages: +#*", "Packages: -#*", "success Saved lockfile.", "➤ YN0000: *Done *"],
    ..Chatter::NONE
};
const PREFIXES: &[&str] = &["npm error", "npm ERR!", "npm warn", "npm WARN"];
const DEPRECATIONS: &[&str] = &["npm warn deprecated ", "npm WARN deprecated "];
/// Up to this many deprecations keep their reasons.
const FEW_DEPRECATIONS: usize = 3;

fn read(page: &Page) {
    if page.command.programs().any(|program| program.subcommand() == "outdated") {
        chatter::strip_rulings(page);
    }
    let bars = page.find(|line| consists_of(line, "+-"));
    page.merge_all(bars.into_iter().filter(|index| fits(page.above(*index), "Packages: *#")));
    chatter::drop_update_notices(page);
    CHATTER.read(page);
    if page.may_leave_out() {
        list_deprecations(page);
    }
    say_prefixes_once(page);
}

/// A reason that speaks of security stays whole.
fn list_deprecations(page: &Page) {
    let package = |(index, line): (usize, &str)| {
        let (name, reason) = DEPRECATIONS.iter().find_map(|prefix| line.strip_prefix(prefix))?.split_once(": ")?;
        (!contains_any(&reason.to_lowercase(), &["secur", "vulnerab", "cve-"])).then(|| (index, name.to_owned()))
    };
    let (indexes, names): (Vec<usize>, Vec<String>) = page.open().filter_map(package).unzip();
    if indexes.len() > FEW_DEPRECATIONS {
        let prefix = &page.line(indexes[0])[..DEPRECATIONS[0].len()];
        page.insert(indexes[0], format!("{prefix}{}", names.join(", ")), Rank::Detail);
        page.noise_all(indexes);
    }
}

fn has_prefix(line: &str, prefix: &str) -> bool {
    line.strip_prefix(prefix).is_some_and(|text| text.is_empty() || text.starts_with(' '))
}

/// The first line of a report keeps its `npm error`, and the others are indented under it.
fn say_prefixes_once(page: &Page) {
    for (start, line) in page.open() {
        let Some(prefix) = PREFIXES.iter().find(|prefix| has_prefix(line, prefix)) else { continue };
        let rank = if prefix.ends_with(['r', '!']) { Rank::Cause } else { Rank::Detail };
        page.keep(start, rank);
        for (index, line) in page.open_in(start + 1..page.end_of(start + 1, |line| has_prefix(line, prefix))) {
            let text = &line[prefix.len()..];
            if is_blank(text) { page.merge(index) } else { page.rewrite(index, text, rank) }
        }
    }
}
