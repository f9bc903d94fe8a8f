//! What the binary needs of Rust's runtime. The real one also reads `/proc/self/maps` to word the message for a stack
//! overflow, which is a tenth of a start.

use std::fs::File;
use std::os::fd::IntoRawFd;

use crate::capture::signals;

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
    std::process::exit(crate::call::shielded(main).unwrap_or(ExitCode::PANIC).0.into())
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
