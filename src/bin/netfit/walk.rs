//! From the paths that the user names to the manifests in them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::WalkBuilder;
use netfit::api::File;
use netfit::manifest;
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
    /// Whether it is read only to understand what was asked for.
    pub is_context: bool,
}

impl Root {
    fn new(path: &Path) -> Self {
        // What does not resolve is a pipe, or is reported when it is read.
        let real = if files::is_stdin(path) { None } else { path.canonicalize().ok() };
        Self { shown: path.to_owned(), real: real.unwrap_or_else(|| path.to_owned()), is_context: false }
    }

    fn context(path: PathBuf) -> Option<Self> {
        path.is_file().then(|| Self { is_context: true, ..Self::new(&path) })
    }
}

/// The paths, the signposts beside and above them, and the patches that those name. Without these a patch
/// would pass for an object, and a patched object for a finished one.
pub fn roots(paths: &[PathBuf]) -> Vec<Root> {
    let mut roots: Vec<Root> = paths.iter().map(|path| Root::new(path)).collect();
    let mut searched = HashSet::new();
    for path in paths.iter().filter(|path| !files::is_stdin(path)) {
        for (below, folder) in path.ancestors().zip(path.ancestors().skip(1)) {
            if below.file_name().is_none() || below.join(".git").exists() || !searched.insert(folder) {
                break;
            }
            let signposts = SIGNPOSTS.iter().map(|name| folder.join(name));
            roots.extend(signposts.filter_map(Root::context));
        }
    }
    let names = roots.iter().map(|root| (root, files::name(&root.shown)));
    let kustomizations = names.filter(|(_, name)| manifest::is_kustomization(name));
    // One that cannot be read is reported with the other files.
    let kustomizations = kustomizations.filter_map(|(root, name)| files::read_as(&root.real, name).ok());
    let patches: Vec<String> = kustomizations.flat_map(|file| manifest::patch_files(&file)).collect();
    roots.extend(patches.into_iter().map(PathBuf::from).filter_map(Root::context));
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
        Ok(Root { shown: folder.shown.join(real.strip_prefix(&folder.real)?), real, is_context: false })
    })
}

fn is_manifest(entry: &ignore::DirEntry) -> bool {
    let extension = entry.path().extension().unwrap_or_default();
    entry.file_type().is_some_and(|kind| kind.is_file())
        && (EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
            || SIGNPOSTS.iter().any(|name| entry.file_name() == *name))
}
