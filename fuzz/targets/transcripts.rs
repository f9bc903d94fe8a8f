//! The input is a transcript.
#![no_main]

use bash_diet::transcripts::{Event, Scan};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut scan = Scan::since(None);
    for line in input.split(|byte| *byte == b'\n') {
        scan.push(line, &mut |_, event| {
            if let Event::Result(result) = event {
                result.shell_output();
            }
        });
    }
});
