//! Replays every fixture, as it is and disturbed. `CASE=text` picks the fixtures with that text in their name.

mod support;

use condense::{Command, Condenser, Credit, Delivery, Options};
use support::{Case, Dice, broken_promises, cases, delivery, names_log, plain, result, result_with, survives};

fn check_all(check: impl Fn(&Case) -> Vec<String>) {
    let faults: Vec<String> = cases()
        .iter()
        .flat_map(|case| check(case).into_iter().take(4).map(|fault| format!("{}: {fault}", case.name)))
        .collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn facts_stay_and_noise_goes() {
    check_all(|case| {
        let result = case.result_for(&case.output);
        let mut faults = broken_promises(&case.output, &result);
        faults.extend(case.keep.iter().filter(|fact| !survives(fact, &result)).map(|fact| format!("lost {fact:?}")));
        faults.extend(
            case.drop.iter().filter(|text| plain(&result).contains(&plain(text))).map(|text| format!("kept {text:?}")),
        );
        faults.extend((case.verbatim && result.as_bytes() != case.output).then(|| "must stay exact".to_owned()));
        faults.extend((!delivery(case.exit).limits.fits(&result)).then(|| "over the client's limit".to_owned()));
        faults
    });
}

#[test]
fn a_few_passing_tests_keep_their_names_only_when_asked() {
    check_all(|case| {
        let (asked, unasked) = (case.result_for(&case.output), result("./check", case.exit, &case.output));
        let wrong = case.named.iter().filter(|name| !asked.contains(*name) || unasked.contains(*name));
        wrong.map(|name| format!("{name:?}")).collect()
    });
}

#[test]
fn the_result_is_the_same_however_the_bytes_arrive() {
    check_all(|case| {
        let (command, delivery, mut dice) = (Command::parse(&case.command), delivery(case.exit), Dice(7));
        let mut condenser = Condenser::new(&command, &case.options());
        case.output.chunks(1 + dice.below(90)).for_each(|chunk| condenser.push(chunk));
        let same =
            condenser.finish(&delivery) == condense::condense(&command, &case.options(), &case.output, &delivery);
        if same { vec![] } else { vec!["differs".to_owned()] }
    });
}

#[test]
fn an_unknown_line_survives_anywhere() {
    const STRANGER: &str = "quota service  answered 7 of 9 shards \t";
    check_all(|case| {
        let mut starts: Vec<usize> =
            (0..case.output.len()).filter(|at| *at == 0 || case.output[at - 1] == b'\n').collect();
        let mut dice = Dice(11);
        (0..starts.len().min(16))
            .map(|_| starts.swap_remove(dice.below(starts.len())))
            .filter(|at| {
                let output = [&case.output[..*at], STRANGER.as_bytes(), b"\n", &case.output[*at..]].concat();
                !case.result_for(&output).contains(&format!("{STRANGER}\n"))
            })
            .map(|at| {
                format!(
                    "lost a line put in before line {}",
                    1 + case.output[..at].iter().filter(|b| **b == b'\n').count()
                )
            })
            .collect()
    });
}

/// A verdict is words, so one that the cut input lacks counts as invented.
#[test]
fn output_cut_at_any_byte_gains_no_verdict() {
    check_all(|case| {
        let mut dice = Dice(13);
        let cuts = (0..6).map(|_| dice.below(case.output.len() + 1));
        let parts = cuts.flat_map(|at| [(at, &case.output[..at]), (at, &case.output[at..])]);
        parts
            .flat_map(|(at, part)| {
                let faults = broken_promises(part, &case.result_for(part));
                // Half an escape sequence reads as text.
                let cuts_escape = case.output[at.saturating_sub(12)..at].contains(&0x1b);
                faults.into_iter().filter(move |_| !cuts_escape).map(move |fault| format!("cut at byte {at}: {fault}"))
            })
            .collect()
    });
}

#[test]
fn without_a_log_nothing_is_left_out() {
    check_all(|case| {
        let result = result_with(
            &case.command,
            &case.options(),
            &case.output,
            &Delivery { log_path: None, ..delivery(case.exit) },
        );
        broken_promises(&case.output, &result)
    });
}

#[test]
fn recognisers_that_backed_off_leave_nothing_out() {
    let regroup_only: Vec<Credit> =
        condense::recognisers().map(|(name, _)| Credit::recogniser(name)).chain([Credit::Fold]).collect();
    check_all(|case| {
        let options = Options { regroup_only: regroup_only.clone(), ..case.options() };
        let result = result_with(&case.command, &options, &case.output, &delivery(0));
        let is_plain = case.output.len() < 30_000 && !case.output.contains(&b'\r') && !case.output.contains(&0x1b);
        if is_plain && names_log(&result) {
            vec!["left lines out".to_owned()]
        } else {
            broken_promises(&case.output, &result)
        }
    });
}
