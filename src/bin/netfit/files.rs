//! Bytes to text.

use std::path::Path;

use anyhow::{Context, Result};
use netfit::api::File;

pub fn read(path: &Path) -> Result<File> {
    let name = path.display().to_string();
    let text =
        if name == "-" { std::io::read_to_string(std::io::stdin()) } else { std::fs::read_to_string(path) };
    Ok(File { text: text.with_context(|| format!("cannot read {name}"))?, path: name })
}
