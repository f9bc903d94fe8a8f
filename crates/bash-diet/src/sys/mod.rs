//! The operating system: files and where they lie, processes, signals and panics.

pub mod deadline;
pub mod files;
pub mod home;
pub mod processes;
pub mod project;
pub mod runtime;
pub mod signals;

pub use self::runtime::{ExitCode, shielded, silence_panics};
