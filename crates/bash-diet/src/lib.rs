//! The part of the binary that fuzz targets call.

pub mod transcripts;
