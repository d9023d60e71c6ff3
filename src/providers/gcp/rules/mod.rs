//! Traps that only GCP has.

pub mod auto_mode_range;
pub mod gke_range_overlap;
