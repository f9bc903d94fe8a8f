//! Stack traces: the frames of the user's own code stay. Of the others, the first frame of each package does, as it
//! may be where the error was raised, or the project's own under a name like a library's.

mod excerpt;
mod frame;

use std::ops::Range;

use rustc_hash::FxHashSet;

pub use self::excerpt::is_source;
use self::frame::Frame;
pub use self::frame::{Origin, Site, package_of, site};
use crate::page::{Page, Rank};
use crate::text::scan::{WordList, contains_any, fits, indent};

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
    "/lib/ruby/",
    "/gems/",
    "/vendor/",
    "/usr/share/php/",
    "https://jsr.io/",
    "https://deno.land/",
];
/// The first elements of the standard packages that traces pass through.
const GO_STANDARD: WordList = WordList(
    "bufio bytes compress context crypto database encoding fmt html internal io iter log maps net \
                           os path reflect regexp slices sort strconv strings sync syscall testing text time vendor",
);
/// A trace with no frame of the user's keeps this many of a library's.
const FRAMES_WITHOUT_OWN: usize = 3;

pub fn is_library_path(path: &str, cwd: Option<&str>) -> bool {
    contains_any(path, LIBRARY_FOLDERS) && !may_be_installed_project(path, cwd)
}

/// tox, nox and `pip install .` put a copy of the project among Python's libraries. Under the first two it may be any
/// package; elsewhere it is the one named like the working folder.
fn may_be_installed_project(path: &str, cwd: Option<&str>) -> bool {
    let Some((environment, inside)) = path.split_once("-packages/") else { return false };
    let package = inside.split(['/', '.']).next().unwrap_or(inside);
    let folder = cwd.and_then(|cwd| cwd.rsplit('/').next());
    contains_any(environment, &[".tox/", ".nox/"]) && !matches!(package, "_pytest" | "pluggy")
        || folder.is_some_and(|folder| folder.replace('-', "_").eq_ignore_ascii_case(package))
}

/// Thins the traces in any text. The frames that stay are left open.
pub fn thin(page: &Page, range: Range<usize>) {
    thin_frames(page, range, false);
}

/// Thins the traces and source excerpts of a failure's report, and returns their lines that stay, left open.
pub fn thin_report(page: &Page, range: Range<usize>) -> Vec<usize> {
    let mut staying = thin_frames(page, range.clone(), true);
    staying.extend(excerpt::thin(page, range));
    staying
}

/// Which of a trace's frames stay, innermost first.
pub fn choose(sites: &[Site]) -> Vec<bool> {
    let has_own = sites.iter().any(|site| site.origin == Origin::Own);
    let (mut packages, mut library_frames) = (FxHashSet::default(), 0);
    let stays = |site: &Site| {
        if site.origin == Origin::Own {
            // Without a library between them, two of the user's frames would read as a direct call.
            packages.retain(String::is_empty);
        }
        library_frames += usize::from(site.origin == Origin::Library);
        let stands_in = !has_own && site.origin == Origin::Library && library_frames <= FRAMES_WITHOUT_OWN;
        // Around the user's frames, the runtime and the test framework count as one package.
        let package = if has_own && site.origin == Origin::Harness { "" } else { site.package };
        site.origin == Origin::Own || packages.insert(package.to_owned()) || stands_in
    };
    sites.iter().map(stays).collect()
}

fn thin_frames(page: &Page, range: Range<usize>, in_report: bool) -> Vec<usize> {
    let mut staying = Vec::new();
    let mut trace: Vec<(usize, Frame)> = Vec::new();
    let mut next = range.start;
    for (index, line) in page.open_in(range.clone()) {
        if index < next {
            continue;
        }
        if let Some(mut frame) = frame::at(page, index, in_report) {
            frame.lines = frame.lines.min(range.end - index);
            next = index + frame.lines;
            trace.push((index, frame));
        } else if !trace.is_empty() && !is_source(line) && !excerpt::is_caret(line) {
            thin_trace(page, std::mem::take(&mut trace), &mut staying);
        }
    }
    thin_trace(page, trace, &mut staying);
    staying
}

fn thin_trace(page: &Page, mut trace: Vec<(usize, Frame)>, staying: &mut Vec<usize>) {
    if trace.first().is_some_and(|(_, frame)| frame.is_top_down) {
        trace.reverse();
    }
    let sites: Vec<Site> = trace.iter().map(|(_, frame)| frame.site).collect();
    for ((start, frame), stays) in trace.iter().zip(choose(&sites)) {
        for (index, line) in page.open_in(*start..start + frame.lines) {
            if stays && frame.is_said(line) { staying.push(index) } else { page.noise(index) }
        }
    }
}

/// Rust's frames in `range`. Each of the user's own becomes one line.
pub fn rust_frames(page: &Page, range: Range<usize>) {
    for index in thin_frames(page, range, false) {
        let (call, place) = (page.line(index), page.line(index + 1).trim_start());
        if fits(call.trim_start(), "#: *") && place.starts_with("at ") {
            page.rewrite(index, format!("{call} {place}"), Rank::Cause);
            page.merge(index + 1);
        }
    }
}

/// Go's frames in `range`. Each that stays becomes one line.
pub fn go_frames(page: &Page, range: Range<usize>) {
    let mut trace = GoTrace::default();
    for (index, call) in page.open_in(range) {
        match trace.read(call, page.line(index + 1), page.cwd) {
            Some((true, text)) => page.shorten(index, text, Rank::Cause),
            Some(_) => page.noise(index),
            None => continue,
        }
        page.noise(index + 1);
    }
}

/// Follows Go's traces line by line.
#[derive(Default)]
pub struct GoTrace {
    /// Those that the trace has passed through so far.
    packages: FxHashSet<String>,
}

impl GoTrace {
    /// If `line` and `next` are a frame: whether it stays, and its text.
    pub fn read(&mut self, line: &str, next: &str, cwd: Option<&str>) -> Option<(bool, String)> {
        let Some((site, text)) = go_frame(line, next, cwd) else {
            if !line.starts_with('\t') && !self.packages.is_empty() {
                self.packages = FxHashSet::default();
            }
            return None;
        };
        Some((site.origin == Origin::Own || self.packages.insert(site.package.to_owned()), text))
    }
}

/// Reads a call and the line after it, a tab and `path:line +0x45`, as one frame without its addresses.
fn go_frame<'a>(call: &str, next: &'a str, cwd: Option<&str>) -> Option<(Site<'a>, String)> {
    let place = next.strip_prefix('\t').filter(|place| fits(place, "*.*:#*") && indent(call) == 0)?;
    let function = call.strip_prefix("created by ").or_else(|| Some(call.strip_suffix(')')?.rsplit_once('(')?.0))?;
    let place = place.split_once(" +0x").map_or(place, |(place, _)| place);
    let is_standard = is_go_standard(function, place) && !cwd.is_some_and(|cwd| place.starts_with(cwd));
    let site = if is_standard { Site::HARNESS } else { frame::path_site(place, cwd) };
    Some((site, format!("{} {place}", if call.ends_with(')') { function } else { call })))
}

/// A standard package lives under `src/` by its import path, but so may the user's.
fn is_go_standard(function: &str, place: &str) -> bool {
    let package = function.split('.').next().unwrap_or(function);
    let is_standard = GO_STANDARD.has(package.split('/').next().unwrap_or(package));
    place.starts_with("_testmain.go")
        || place.contains("/src/runtime/")
        || is_standard && place.contains(&format!("/src/{package}/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_run_of_a_librarys_frames_keeps_its_first() {
        let (own, library) =
            (|| Site { origin: Origin::Own, package: "" }, || Site { origin: Origin::Library, package: "pandas" });
        let stays = choose(&[library(), library(), own(), library(), library(), own()]);
        assert_eq!(stays, [true, false, true, true, false, true]);
    }

    #[test]
    fn an_installed_copy_of_the_project_is_no_library() {
        let is_library = |environment: &str, file: &str| {
            is_library_path(&format!("{environment}/lib/python3.12/site-packages/{file}"), Some("/src/Tax-Rates"))
        };
        assert!(!is_library(".venv", "tax_rates/table.py") && !is_library(".venv", "tax_rates.py"));
        assert!(is_library(".venv", "requests/api.py"));
        assert!(!is_library(".nox/tests", "shop/cart.py"));
        assert!(is_library(".tox/py312", "pluggy/_hooks.py"));
    }
}
