//! What holds for every entry of the registry of recognisers.

mod support;

use std::collections::HashSet;

use condense::{Claim, Command};
use support::{Case, cases};

fn claims(case: &Case) -> Vec<Claim> {
    condense::explain(&Command::parse(&case.command), &case.options(), &case.output)
}

#[test]
fn each_has_a_name_of_its_own_and_a_fixture_that_it_reads() {
    let readers: HashSet<String> =
        cases().iter().flat_map(claims).filter_map(|claim| claim.owner.map(String::from)).collect();
    let mut names = HashSet::new();
    for (name, reads) in condense::recognisers() {
        assert!(names.insert(name) && !reads.is_empty(), "{name}");
        assert!(readers.contains(name), "no fixture has a line for {name}");
    }
}

/// A pattern that forgot to escape the tool's `*` or `#` also fits the user's words or numbers in that place.
#[test]
fn a_sign_that_starts_a_tools_line_is_no_wildcard() {
    let mut faults = Vec::new();
    for case in cases() {
        let output = String::from_utf8_lossy(&case.output);
        let lines: Vec<&str> = output.split_inclusive('\n').collect();
        let gone = claims(&case).into_iter().filter(|claim| claim.fate == "left out");
        let signed = gone.flat_map(|claim| claim.first as usize - 1..claim.last as usize).filter_map(|at| {
            let line = lines.get(at)?;
            let rest = line.trim_start_matches(['*', '#']);
            let stand_in = if line.starts_with('*') { "Quota" } else { "7919" };
            (rest.len() < line.len()).then(|| (at, format!("{stand_in}{rest}"), stand_in))
        });
        for (at, line, stand_in) in signed.take(12) {
            let changed = [&lines[..at].concat(), &*line, &lines[at + 1..].concat()].concat();
            if !case.result_for(changed.as_bytes()).contains(stand_in) {
                faults.push(format!("{}: lost {line:?}", case.name));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
