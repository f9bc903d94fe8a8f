//! The input is a line of output, a newline and a rules file.
#![no_main]

use bash_diet_fuzz::{condense_checked, first_line};
use condense::rules::{RuleFile, Rules};
use condense::{Command, Options};

/// There is no deadline here, so the text stays too short for a regex to run away on it.
const MAX_LINE_BYTES: usize = 8;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (line, file) = first_line(input);
    let file = RuleFile::parse("filters.json", file);
    file.mistakes();
    let options = Options { rules: Rules::new(file.rules().to_vec(), |job, _| job()), ..Options::default() };
    let line = &line[..line.floor_char_boundary(MAX_LINE_BYTES)];
    condense_checked(&Command::parse("make"), &options, format!("{line}\n\nok\n").as_bytes(), 30_000);
    condense::explain(&Command::parse("make"), &options, line.as_bytes());
});
