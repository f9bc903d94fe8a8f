//! Separates output that carries a prefix on every line (a CI job's, a task runner's, a container's) into strands,
//! so that recognisers read each tool's bare lines and tasks that ran side by side do not mix.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Line;
use super::scan::{fits, is_blank, is_log_level};

/// Fewer lines than this with one prefix may be a coincidence.
const MIN_LINES: usize = 5;
const MAX_PREFIX_BYTES: usize = 80;
pub const STAMP_BYTES: usize = 28;
const SAMPLED_LINES: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// A CI log's job and step.
    pub job: String,
    /// A task's prefix, with its separator.
    pub task: String,
}

pub struct Strand<'a> {
    pub label: Label,
    pub lines: Vec<Line<'a>>,
    /// Whether CI timestamps were taken off.
    pub lost_stamps: bool,
}

/// The tasks' prefixes that many of the `lines` have.
pub fn prefixes<'a>(lines: &[Line<'a>], may_drop_stamps: bool) -> FxHashSet<&'a str> {
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for line in sample(lines) {
        let text = Some(line).filter(|_| may_drop_stamps).and_then(ci_stamp).map_or(line, |(_, text)| text);
        // Alone on its line, `[default]` is no prefix of anything.
        if let Some(prefix) = task_prefix(text).filter(|prefix| !is_blank(&text[prefix.len()..])) {
            *counts.entry(prefix).or_default() += 1;
        }
    }
    counts.into_iter().filter(|(_, count)| *count >= MIN_LINES).map(|(prefix, _)| prefix).collect()
}

fn sample<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = &'a str> {
    lines.iter().step_by(lines.len() / SAMPLED_LINES + 1).map(|line| line.text)
}

/// A strand for each CI job and each of the `tasks`, in order of first appearance. CI timestamps go only if
/// `may_drop_stamps`.
pub fn split<'a>(lines: Vec<Line<'a>>, tasks: &FxHashSet<&str>, may_drop_stamps: bool) -> Vec<Strand<'a>> {
    let unstamp = |text| Some(text).filter(|_| may_drop_stamps).and_then(ci_stamp);
    if tasks.is_empty() && !sample(&lines).any(|text| unstamp(text).is_some()) {
        return vec![Strand { label: Label::default(), lines, lost_stamps: false }];
    }

    let mut strands: Vec<Strand> = Vec::new();
    let mut places = FxHashMap::default();
    for line in lines {
        let stamp = unstamp(line.text);
        let (job, text) = stamp.unwrap_or(("", line.text));
        let task = task_prefix(text).filter(|prefix| tasks.contains(prefix)).unwrap_or("");
        let text = &text[task.len()..];
        let text = if task.is_empty() { text } else { text.strip_prefix(' ').unwrap_or(text) };
        let place = *places.entry((job, task)).or_insert_with(|| {
            let label = Label { job: job.to_owned(), task: task.to_owned() };
            strands.push(Strand { label, lines: Vec::new(), lost_stamps: false });
            strands.len() - 1
        });
        strands[place].lines.push(Line { text, ..line });
        strands[place].lost_stamps |= stamp.is_some();
    }
    strands
}

/// gh spells out the colours in a CI log, as `^[[31m`. A log is known by its timestamps or by the runner's groups.
pub fn without_spelled_colour(text: &str) -> Option<String> {
    const START: &str = "^[[";
    memchr::memmem::find(text.as_bytes(), START.as_bytes())?;
    let has_groups = text.contains("##[group]");
    let mut plain = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let mut parts = line.splitn(if has_groups || ci_stamp(line).is_some() { usize::MAX } else { 1 }, START);
        plain.extend(parts.next());
        for part in parts {
            match part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix(['m', 'K']) {
                Some(rest) => plain.push_str(rest),
                None => plain.extend([START, part]),
            }
        }
    }
    Some(plain)
}

/// Splits `JOB<tab>STEP<tab>2026-01-02T03:04:05.1234567Z text`, where job and step may be missing.
/// Seven decimals tell a runner's stamp from those that a service or `docker logs -t` prints.
fn ci_stamp(line: &str) -> Option<(&str, &str)> {
    let second_tab = memchr::memchr_iter(b'\t', line.as_bytes()).nth(1);
    [Some(0), second_tab.map(|tab| tab + 1)].into_iter().flatten().find_map(|start| {
        let (stamp, text) = line[start..].trim_start_matches('\u{feff}').split_at_checked(STAMP_BYTES)?;
        fits(stamp, "#-#-#T#:#:#Z").then(|| (line[..start].trim_end(), text.strip_prefix(' ').unwrap_or(text)))
    })
}

/// `[test]` of mise and concurrently, `web:test:` of turbo, `apps/web test:` of pnpm, `db-1  |` of compose.
fn task_prefix(line: &str) -> Option<&str> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "@/._-:#".contains(c);
    let is_task = |name: &str| name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.contains(['.', '/']);
    let head = &line[..line.floor_char_boundary(MAX_PREFIX_BYTES)];
    let first = head.split(' ').next()?;
    if let Some(tag) = first.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        let is_tag = tag.chars().all(is_name) && (is_task(tag) || tag.len() == 1) && !is_log_level(tag);
        // pytest's workers report on one run, among lines that have no tag.
        return (is_tag && !matches!(tag, "x" | "success") && !fits(tag, "gw#")).then_some(first);
    }
    if first.is_empty() || !first.chars().all(is_name) {
        return None;
    }
    if let Some(name) = first.strip_suffix(':') {
        let (package, task) = name.split_once(':')?;
        return (is_task(task) && !package.contains('.') && !task.starts_with(':')).then_some(first);
    }
    let rest = head[first.len()..].trim_start();
    let second = rest.split(' ').next()?;
    let is_container = second == "|" && first.contains(['-', '_']) && first.ends_with(|c: char| c.is_ascii_digit());
    let is_script = first.contains('/') && !first.contains(['.', ':']) && second.strip_suffix(':').is_some_and(is_task);
    (is_container || is_script).then(|| &head[..head.len() - rest.len() + second.len()])
}
