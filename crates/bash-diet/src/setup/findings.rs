//! What `doctor` finds.

pub const REINSTALL: &str = "run `bash-diet install`";

/// Prints each finding as it is made.
#[derive(Default)]
pub struct Findings {
    pub failed: bool,
}

impl Findings {
    pub fn ok(&mut self, what: String) {
        println!("ok    {what}");
    }

    pub fn warn(&mut self, what: String, fix: &str) {
        println!("warn  {what}\n      fix: {fix}");
    }

    pub fn fail(&mut self, what: String, fix: &str) {
        println!("FAIL  {what}\n      fix: {fix}");
        self.failed = true;
    }
}
