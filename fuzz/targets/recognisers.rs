//! The input is a command line, a newline and its output.
#![no_main]

use bash_diet_fuzz::{condense_checked, first_line};
use condense::mask::Masker;
use condense::{Command, Options};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (line, output) = first_line(input);
    let command = Command::parse(&line);
    // Half of all inputs meet a limit small enough to fold them.
    condense_checked(&command, &Options::default(), output, if output.len() % 2 == 0 { 30_000 } else { 700 });
    if let Some(mut masker) = Masker::for_command(&command, &[]) {
        masker.push(output, &mut Vec::new());
        masker.finish(&mut Vec::new());
    }
});
