//! The reports: what each one works out, and the means that they share.

pub mod bill;
pub mod catch_up;
pub mod chart;
pub mod corrections;
pub mod corrections_file;
mod credentials;
pub mod figures;
mod gemini_chats;
pub mod prices;
pub mod progress;
pub mod replay;
pub mod sources;
pub mod status;
pub mod summary;
pub mod terminal;
pub mod trim;
pub mod used;

pub use self::terminal::{Layout, printable};
