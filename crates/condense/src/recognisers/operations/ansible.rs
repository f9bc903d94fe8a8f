//! ansible-playbook. Nothing is left out, since a task that was skipped or changed nothing is often the news: the
//! hosts that a task left in one state share a line, and the padding goes.

use std::ops::Range;

use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{fits, fits_any, is_blank, squeeze, starts_with_any};

pub const ANSIBLE: Recogniser = Recogniser {
    name: "ansible",
    reads: "ansible-playbook",
    cues: &["\nPLAY [", "\nTASK [", "\nPLAY RECAP *"],
    programs: &[],
    read,
};

const HEADINGS: &[&str] =
    &[r"PLAY [*] \*\*\**", r"TASK [*] \*\*\**", r"RUNNING HANDLER [*] \*\*\**", r"PLAY RECAP \*\*\**"];
const FAILURES: &[&str] = &["fatal: [", "failed: [", "[ERROR]: "];

/// `ok: [web1] => (item=conf)`, with none of the values that `-v` or `debug` add.
struct Outcome<'a> {
    state: &'a str,
    host: &'a str,
    item: &'a str,
}

fn read(page: &Page) {
    let headings = page.find(|line| fits_any(line, HEADINGS));
    for (heading, end) in headings.iter().zip(headings.iter().skip(1).copied().chain([page.len()])) {
        let failures = page.find_in(*heading..end, |line| starts_with_any(line, FAILURES));
        let rank = if failures.is_empty() { Rank::Detail } else { Rank::Name };
        page.rewrite(*heading, page.line(*heading).trim_end_matches('*').trim_ascii_end(), rank);
        page.keep_all(failures, Rank::Cause);
        page.merge_all(heading.checked_sub(1).filter(|above| is_blank(page.line(*above))));
    }
    for mut run in page.runs(|line| outcome(line).is_some()) {
        // With `--diff`, the first host owns the diff above it.
        let above = page.above(run.start);
        run.start += usize::from(!fits_any(above, HEADINGS) && above != "}");
        join_hosts(page, run);
    }
    for (index, line) in page.open().filter(|(_, line)| fits(line, "* : ok=# *changed=# *unreachable=# *failed=#*")) {
        let is_well = line.contains(" unreachable=0 ") && line.contains(" failed=0 ");
        page.rewrite(index, squeeze(line), if is_well { Rank::Detail } else { Rank::Name });
    }
}

fn outcome(line: &str) -> Option<Outcome<'_>> {
    let (state, rest) = line.split_once(": ").filter(|(state, _)| matches!(*state, "ok" | "changed" | "skipping"))?;
    let (host, item) = rest.trim_ascii_end().split_at(rest.find(']').filter(|_| rest.starts_with('['))? + 1);
    (item.is_empty() || fits(item, " => (item=*)")).then_some(Outcome { state, host, item })
}

fn join_hosts(page: &Page, run: Range<usize>) {
    let mut outcomes: Vec<(usize, Outcome)> = run.filter_map(|at| Some((at, outcome(page.line(at))?))).collect();
    outcomes.sort_by_key(|(_, it)| (it.state, it.item));
    for alike in outcomes.chunk_by(|(_, a), (_, b)| (a.state, a.item) == (b.state, b.item)) {
        let (first, Outcome { state, item, .. }) = alike[0];
        let hosts: Vec<&str> = alike.iter().map(|(_, it)| it.host).collect();
        page.rewrite(first, format!("{state}: {}{item}", hosts.join(" ")), Rank::Detail);
        page.merge_all(alike.iter().map(|(index, _)| *index));
    }
}
