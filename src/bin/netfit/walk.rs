//! From the paths that the user names to the manifests in them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::WalkBuilder;
use netfit::api::File;
use rayon::prelude::*;

use crate::console::Console;
use crate::files;

pub const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];
/// The files that say how those beside and below them are to be read.
pub const SIGNPOSTS: [&str; 4] = ["kustomization.yaml", "kustomization.yml", "Kustomization", "Chart.yaml"];

/// A file or folder to read.
#[derive(Clone)]
pub struct Root {
    /// What findings call it.
    pub shown: PathBuf,
    /// Where it is, with links resolved, so that a file has one path however it was named.
    pub real: PathBuf,
    /// Whether it was found above a named path, rather than asked for.
    pub is_signpost: bool,
}

impl Root {
    fn new(path: &Path) -> Self {
        // What does not resolve is a pipe, or is reported when it is read.
        let real = if files::is_stdin(path) { None } else { path.canonicalize().ok() };
        Self { shown: path.to_owned(), real: real.unwrap_or_else(|| path.to_owned()), is_signpost: false }
    }
}

/// The paths, and the signposts beside and above them: without those a patch would pass for an object.
pub fn roots(paths: &[PathBuf]) -> Vec<Root> {
    let mut roots: Vec<Root> = paths.iter().map(|path| Root::new(path)).collect();
    let mut searched = HashSet::new();
    for path in paths.iter().filter(|path| !files::is_stdin(path)) {
        for (below, folder) in path.ancestors().zip(path.ancestors().skip(1)) {
            if below.file_name().is_none() || below.join(".git").exists() || !searched.insert(folder) {
                break;
            }
            let signposts = SIGNPOSTS.iter().map(|name| folder.join(name));
            roots.extend(signposts.filter(|path| path.is_file()).map(|path| Root { is_signpost: true, ..Root::new(&path) }));
        }
    }
    roots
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

pub fn read(found: &[Root], console: &Console) -> Vec<File> {
    let read: Vec<Result<File>> =
        found.par_iter().map(|file| files::read_as(&file.real, files::name(&file.shown))).collect();
    read.into_iter().filter_map(|file| console.tolerate(file)).collect()
}

fn descend(folder: &Root) -> impl Iterator<Item = Result<Root>> {
    let mut walker = WalkBuilder::new(&folder.real);
    walker.add_custom_ignore_filename(".netfitignore").sort_by_file_name(Ord::cmp);
    let wanted = walker.build().filter(|entry| entry.as_ref().map_or(true, is_manifest));
    wanted.map(|entry| {
        let real = entry.context("cannot list a folder")?.into_path();
        Ok(Root { shown: folder.shown.join(real.strip_prefix(&folder.real)?), real, is_signpost: false })
    })
}

fn is_manifest(entry: &ignore::DirEntry) -> bool {
    let extension = entry.path().extension().unwrap_or_default();
    entry.file_type().is_some_and(|kind| kind.is_file())
        && (EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
            || SIGNPOSTS.iter().any(|name| entry.file_name() == *name))
}
