//! From the paths that the user names to the manifests in them.

use std::collections::HashSet;
use std::path::{Path, PathBuf, is_separator};
use std::sync::mpsc;

use anyhow::{Context, Result};
use ignore::{DirEntry, WalkBuilder, WalkState};
use netfit::manifest::names;

use crate::console::Console;
use crate::files;

/// A file or folder to read.
#[derive(Clone)]
pub struct Root {
    /// What findings call it.
    pub shown: PathBuf,
    /// Where it is, with links resolved, so that a file has one path however it was named.
    pub real: PathBuf,
    /// Whether it is read only to understand what was asked for.
    pub is_context: bool,
}

impl Root {
    pub fn new(path: &Path) -> Self {
        // What does not resolve is a pipe, or is reported when it is read.
        let real = if files::is_stdin(path) { None } else { path.canonicalize().ok() };
        Self { shown: path.to_owned(), real: real.unwrap_or_else(|| path.to_owned()), is_context: false }
    }
}

/// Each file once, in the order of the roots, and by name within a folder.
pub fn find(roots: &[Root], console: &Console) -> Vec<Root> {
    let mut found = Vec::new();
    for root in roots {
        if root.real.is_dir() && !files::is_stdin(&root.real) {
            found.extend(descend(root).filter_map(|file| console.tolerate(file)));
        } else {
            found.push(root.clone());
        }
    }
    let mut seen = HashSet::new();
    found.retain(|file| seen.insert(file.real.as_os_str().to_owned()));
    found
}

/// Lists the folders on every core.
pub fn descend(folder: &Root) -> impl Iterator<Item = Result<Root>> {
    let (sender, receiver) = mpsc::channel();
    WalkBuilder::new(&folder.real).add_custom_ignore_filename(".netfitignore").build_parallel().run(|| {
        Box::new(|entry| {
            let is_wanted = entry.as_ref().map_or(true, is_manifest);
            if is_wanted && sender.send(entry.map(DirEntry::into_path)).is_err() {
                return WalkState::Quit;
            }
            WalkState::Continue
        })
    });
    let mut found: Vec<_> = receiver.try_iter().collect();
    found.sort_by_cached_key(|path| path.as_deref().ok().map(sort_key));
    found.into_iter().map(|path| {
        let real = path.context("cannot list a folder")?;
        Ok(Root {
            shown: folder.shown.join(real.strip_prefix(&folder.real)?),
            real,
            is_context: folder.is_context,
        })
    })
}

/// Orders paths name by name, as `Path` does, without taking them apart for each comparison.
fn sort_key(path: &Path) -> Vec<u8> {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    bytes.map(|&byte| if is_separator(byte.into()) { 0 } else { byte }).collect()
}

fn is_manifest(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_file()) && has_manifest_name(entry.path())
}

pub fn has_manifest_name(path: &Path) -> bool {
    names::has_manifest_name(&path.to_string_lossy())
}
