//! Start, exit and panics. This replaces Rust's own start-up, which reads `/proc/self/maps` and so takes a tenth longer.

use std::fs::File;
use std::os::fd::IntoRawFd;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::signals;

/// An exit status. The standard one cannot be read back.
pub struct ExitCode(pub u8);

impl ExitCode {
    pub const SUCCESS: ExitCode = ExitCode(0);
    pub const FAILURE: ExitCode = ExitCode(1);
    const PANIC: ExitCode = ExitCode(101);
}

pub fn run(main: impl FnOnce() -> ExitCode) -> ! {
    signals::survive_failed_writes();
    reserve_closed_stdio();
    // This flushes stdout.
    std::process::exit(shielded(main).unwrap_or(ExitCode::PANIC).0.into())
}

/// Keeps a log or a pipe of ours from taking the number of a closed stdout. A command that we start still finds it
/// closed.
fn reserve_closed_stdio() {
    for descriptor in [rustix::stdio::stdin(), rustix::stdio::stdout(), rustix::stdio::stderr()] {
        if rustix::io::fcntl_getfd(descriptor).is_err() {
            let _ = File::options().read(true).write(true).open("/dev/null").map(IntoRawFd::into_raw_fd);
        }
    }
}

/// Runs engine code so that a panic in it costs the saving and nothing else.
pub fn shielded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Keeps the message of a panic away from the model.
pub fn silence_panics() {
    std::panic::set_hook(Box::new(|_| {}));
}
