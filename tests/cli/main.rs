//! Drives the built binary. `UPDATE_EXPECT=1 cargo test --test cli` rewrites the snapshots.

mod action;
mod answers;
mod baseline;
mod check;
mod fixes;
mod history;
mod hostile;
mod inputs;
mod render;
mod sandbox;
