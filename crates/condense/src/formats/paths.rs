//! Lists of paths. A folder is said once, as a heading or as `folder/{a,b}`, and the order stays.

use std::rc::Rc;

use crate::page::{Group, Page};
use crate::text::scan::common_folder;

/// Names are joined into lines of about this size.
const BRACED_BYTES: usize = 300;
const INDENT: &str = " ";

/// A line of the form `BEFORE PATH AFTER`.
pub struct Listed<'a> {
    pub index: usize,
    pub before: String,
    pub path: &'a str,
    pub after: String,
}

#[derive(Clone, Copy)]
pub struct Style {
    pub headings: bool,
    /// Not where a figure on the line could be taken for the sum over the braces.
    pub braces: bool,
}

impl<'a> Listed<'a> {
    pub fn bare(index: usize, path: &'a str) -> Self {
        Self { index, before: String::new(), path, after: String::new() }
    }

    pub fn labelled(index: usize, label: &str, path: &'a str) -> Self {
        Self { before: format!("{label} "), ..Self::bare(index, path) }
    }

    fn folder(&self) -> &'a str {
        common_folder([self.path.trim_end_matches('/')])
    }
}

/// One word with a slash in it, and nothing that marks a URL, a place in a file or code.
pub fn is_path(text: &str) -> bool {
    let is_odd = |b: u8| b <= b' ' || b"\"'`<>|*?=;,{}".contains(&b);
    !text.bytes().any(is_odd) && text.contains('/') && !text.get(2..).unwrap_or("").contains(':')
}

/// `paths` as one shell brace expression. Braces do not nest: a reader would have to count them.
pub fn braced(paths: &[&str]) -> String {
    let folder = common_folder(paths.iter().copied());
    let rests: Vec<&str> = paths.iter().map(|path| &path[folder.len()..]).collect();
    format!("{folder}{{{}}}", rests.join(","))
}

pub fn say_folders_once(page: &Page, listed: &[Listed], style: Style) {
    for run in listed.chunk_by(|a, b| a.index + 1 == b.index) {
        if heading(run, style).is_some() {
            say_run(page, run, style);
        } else {
            // One stray path must not cost the rest their heading.
            let shared = common_folder(run.iter().map(Listed::folder)).len();
            let top = |entry: &Listed| entry.folder()[shared..].split('/').next().map(str::to_owned);
            run.chunk_by(|a, b| top(a) == top(b)).for_each(|part| say_run(page, part, style));
        }
    }
}

/// The folder that all of `run` share, if saying it above them is shorter.
fn heading<'a>(run: &[Listed<'a>], style: Style) -> Option<&'a str> {
    let folder = common_folder(run.iter().map(Listed::folder));
    let lines = run.chunk_by(|a, b| can_share_braces(a, b, style)).count();
    (style.headings && folder.len() * (lines - 1) > lines * 2 * INDENT.len() + 16).then_some(folder)
}

fn can_share_braces(a: &Listed, b: &Listed, style: Style) -> bool {
    let is_plain = |entry: &Listed| !entry.path.contains([',', '{', '}', '"', ' ']);
    style.braces
        && (a.folder(), &a.before, &a.after) == (b.folder(), &b.before, &b.after)
        && !(a.folder().is_empty() && a.before.is_empty())
        && is_plain(a)
        && is_plain(b)
}

fn say_run(page: &Page, run: &[Listed], style: Style) {
    let heading = heading(run, style);
    let (skipped, indent) = heading.map_or((0, ""), |folder| (folder.len(), INDENT));
    let heading: Option<Rc<str>> = heading.map(Rc::from);
    for group in run.chunk_by(|a, b| can_share_braces(a, b, style)) {
        let folder = group[0].folder();
        let longest = group.iter().map(|entry| entry.path.len() - folder.len()).max().unwrap_or(0);
        for part in group.chunks(BRACED_BYTES / (longest + 1) + 1) {
            let names: Vec<&str> = part.iter().map(|entry| &entry.path[folder.len()..]).collect();
            let names = if part.len() == 1 { names[0].to_owned() } else { format!("{{{}}}", names.join(",")) };
            let Listed { index, before, after, .. } = &part[0];
            let tally = Some((Rc::from(if folder.is_empty() { "./" } else { folder }), part.len()));
            let text = format!("{indent}{before}{}{names}{after}", &folder[skipped..]);
            page.row(*index, text, Group { heading: heading.clone(), tally });
            part.iter().for_each(|entry| page.merge(entry.index));
        }
    }
}
