//! What the reports share.

pub mod figures;
