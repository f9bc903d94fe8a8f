//! What the fuzz targets share.

use condense::{Command, Condensed, Delivery, Limits, Options, Unit};

const LOG: &str = "/tmp/bash-diet/fuzz.log";

/// The input's first line, and the rest.
pub fn first_line(input: &[u8]) -> (String, &[u8]) {
    let mut parts = input.splitn(2, |byte| *byte == b'\n');
    (String::from_utf8_lossy(parts.next().unwrap_or_default()).into_owned(), parts.next().unwrap_or_default())
}

/// Condenses, and panics if the result breaks a promise that holds for any input.
pub fn condense_checked(command: &Command, options: &Options, output: &[u8], whole: usize) -> Option<Condensed> {
    let limits = Limits { whole, unit: Unit::Bytes, fold_to: whole / 2, fold_at: None };
    let log_path = Some(LOG).filter(|_| !output.len().is_multiple_of(3));
    let delivery = Delivery { limits, failed: output.len().is_multiple_of(2), log_path, shown: &[] };
    let result = condense::condense(command, options, output, &delivery)?;
    assert!(result.text.len() <= whole, "over the client's limit");
    assert!(result.text.len() < output.len(), "longer than the output");
    assert!(!result.names_log || result.text.ends_with(&format!("[full output: {LOG}]\n")), "the log is not named");
    // A redrawn frame goes without a log if its successor has its words.
    let is_plain = !output.iter().any(|byte| matches!(byte, 0x08 | b'\r' | 0x1b));
    if is_plain && !result.names_log {
        let printed = String::from_utf8_lossy(output);
        let mut words = printed.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| word.len() > 1);
        assert_eq!(words.find(|word| !result.text.contains(word)), None, "left out, and the log is not named");
    }
    Some(result)
}
