//! What bash-diet keeps on disk.

pub mod installed;
pub mod left_out;
pub mod log;
pub mod logs;
pub mod notices;
pub mod rules;
pub mod sessions;
pub mod settings;

pub use self::installed::Installed;
pub use self::settings::Settings;
