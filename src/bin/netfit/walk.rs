//! From the paths that the user names to the manifests in them.

use std::path::PathBuf;

use netfit::api::File;

use crate::console::Console;
use crate::files;

pub fn manifests(paths: &[PathBuf], console: &Console) -> Vec<File> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(path.clone());
            continue;
        }
        for entry in ignore::WalkBuilder::new(path).sort_by_file_name(Ord::cmp).build() {
            match entry {
                Ok(entry)
                    if entry
                        .path()
                        .extension()
                        .is_some_and(|end| end == "yaml" || end == "yml" || end == "json") =>
                {
                    found.push(entry.into_path())
                }
                Ok(_) => {}
                Err(error) => console.complain(&error.into()),
            }
        }
    }
    found
        .iter()
        .filter_map(|path| files::read(path).inspect_err(|error| console.complain(error)).ok())
        .collect()
}
