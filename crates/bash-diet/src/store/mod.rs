//! What bash-diet keeps on disk.

pub mod files;
pub mod home;
pub mod installed;
pub mod log;
pub mod logs;
pub mod notices;
pub mod settings;
