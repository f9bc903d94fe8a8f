//! The reports: what each one works out, and the means that they share.

pub mod bill;
pub mod chart;
pub mod corrections;
mod credentials;
pub mod figures;
pub mod page;
pub mod prices;
pub mod progress;
pub mod replay;
pub mod rules_file;
pub mod sources;
pub mod summary;
pub mod used;
