//! Renderings of the answers.
