//! Bundlers. Of the files that they wrote, the largest stay.

use std::cmp::Reverse;

use crate::formats::chatter::{self, Chatter};
use crate::formats::diagnostic::{self, Block, Diagnostic, Level, Place, frame::Frame};
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{fits, indent, is_blank, squeeze, starts_with_any};

pub const BUNDLERS: Recogniser = Recogniser {
    name: "bundler",
    reads: "vite, rollup, webpack and esbuild",
    cues: &[
        " modules transformed",
        "✓ built in ",
        "[emitted]",
        "[code generated]",
        "⚡ Done in",
        "✘ [ERROR]",
        "▲ [WARN",
    ],
    programs: &[],
    read: |page| {
        keep_largest_assets(page);
        CHATTER.read(page);
        diagnostic::read(page, read_esbuild_message);
    },
};

const CHATTER: Chatter = Chatter {
    noise: &[
        "*./* [built] [code generated]",
        "*./* [built]",
        "*modules by path *",
        "*runtime modules # * # module*",
        "*orphan modules # * # module*",
        "*cacheable modules # *",
        "* + # modules",
        "rendering chunks*...",
        "computing gzip size*...",
        "- Using dynamic import() to code-split the application",
        "- Use build.* to improve chunking: *",
        "- Adjust chunk size limit for this warning via *",
    ],
    steps: &["transforming...", "transforming (#) *"],
    verdicts: &["✓ # modules transformed.", "✓ built in *"],
    ..Chatter::NONE
};
const ASSETS_SHOWN: usize = 5;
/// Up to this many assets all stay.
const FEW_ASSETS: usize = 10;

fn keep_largest_assets(page: &Page) {
    for run in page.runs(|line| asset_bytes(line).is_some()) {
        let mut assets: Vec<usize> = run.collect();
        if assets.len() > FEW_ASSETS {
            assets.sort_by_cached_key(|index| Reverse(asset_bytes(page.line(*index))));
            let mut smaller = assets.split_off(ASSETS_SHOWN);
            smaller.sort_unstable();
            chatter::leave_out(page, &smaller, "smaller file");
        }
        assets.iter().for_each(|index| page.rewrite(*index, squeeze(page.line(*index)), Rank::Detail));
    }
}

/// The size in `dist/a.js  1.20 kB │ gzip: 0.50 kB`, `asset a.js 3 KiB [emitted]` or `out/a.js  54b`.
fn asset_bytes(line: &str) -> Option<u64> {
    let mut words = line.trim_start().trim_start_matches("asset ").split_whitespace();
    let size = words.next().filter(|name| Place::is_path(name)).and(words.next())?;
    let (number, unit) = size.split_at(size.find(char::is_alphabetic).unwrap_or(size.len()));
    let scale = match if unit.is_empty() { words.next()? } else { unit } {
        "b" | "B" | "bytes" => 1.0,
        "kb" | "kB" | "KiB" => 1e3,
        "mb" | "MB" | "MiB" => 1e6,
        _ => return None,
    };
    let is_plain = words.next().is_none_or(|word| word == "│" || word.starts_with('[') && line.contains("asset "));
    Some((number.replace(',', "").parse::<f64>().ok()? * scale) as u64).filter(|_| is_plain)
}

/// `✘ [ERROR] message`, then its place and frame, then notes, with blank lines between them.
fn read_esbuild_message<'a>(page: &Page<'a>, start: usize) -> Option<Block<'a>> {
    let head = Some(page.line(start)).filter(|line| starts_with_any(line, &["✘ [ERROR] ", "▲ [WARNING] "]))?;
    let (place, _) = Place::split(page.line(start + 2).trim_start()).filter(|_| is_blank(page.line(start + 1)))?;
    let level = if head.starts_with('✘') { Level::Error } else { Level::Warning };
    let mut found = Diagnostic::new(level, place, head.split_once(' ')?.1);
    let frame = Frame::read(page, start + 3)?;
    let mut end = frame.end;
    frame.locate(&mut found);
    while is_blank(page.line(end)) && indent(page.line(end + 1)) == 2 && asset_bytes(page.line(end + 1)).is_none() {
        let note = end + 1..page.end_of(end + 1, |line| indent(line) == 2);
        found.details.extend(page.open_in(note.clone()).map(|(_, line)| line.trim().to_owned()));
        end = note.end;
    }
    Some(Block::of(found, end))
}

pub const NEXT: Recogniser = Recogniser {
    name: "next",
    reads: "next build",
    cues: &["Creating an optimized production build", "Generating static pages", "First Load JS"],
    programs: &[],
    read: |page| {
        for (before, head) in page.sections(|line| fits(line, "Route (*First Load JS*")) {
            head.inspect(|head| read_routes(page, before.start, *head));
        }
        NEXT_CHATTER.read(page);
    },
};

/// The table of routes and sizes, without its padding. A route's own paths keep their branch of the tree.
fn read_routes(page: &Page, start: usize, head: usize) {
    let above = page.open_in(start..head).rev().filter(|(_, line)| !is_blank(line));
    above.take_while(|(_, line)| NEXT_CHATTER.is_step(line)).for_each(|(index, _)| page.noise(index));
    let is_row = |line: &str| line.trim_start().starts_with(['┌', '├', '└', '+']);
    for (index, line) in page.open_in(head..page.end_of(head + 1, is_row)) {
        page.rewrite(index, squeeze(line.trim_start_matches(['┌', '├', '└'])), Rank::Row);
    }
}

const NEXT_CHATTER: Chatter = Chatter {
    steps: &[
        "* Creating an optimized production build ...",
        "* Linting and checking validity of types ...",
        "* Checking validity of types ...",
        "* Running TypeScript ...",
        "* Finished TypeScript in * ...",
        "* Collecting page data *...",
        "*  Generating static pages *(#/#)*",
        "* Finalizing page optimization ...",
        "* Collecting build traces ...",
    ],
    verdicts: &["*✓ Compiled successfully*", "*✓ Generating static pages *", "Route (*)"],
    ..Chatter::NONE
};
