//! Everything that a run reads, gathered into a request.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use netfit::api::{File, Input};
use netfit::config::Config;
use netfit::manifest;
use netfit::report::trace::Rendering;

use crate::args::{Facts, Manifests};
use crate::console::Console;
use crate::walk::Root;
use crate::{files, git, render, walk};

const CONFIG_NAME: &str = "netfit.toml";

pub struct Gathered {
    /// Never freed: the process ends sooner without that.
    pub input: &'static mut Input,
    /// Those of the input's files that `--render` made.
    pub renderings: Vec<Rendering>,
    /// The files that were read only as context.
    pub unasked: Vec<String>,
}

pub fn of_manifests(args: &Manifests, previous: &[PathBuf], console: &Console) -> Result<Gathered> {
    let facts = of_facts(&args.facts, &args.paths)?;
    let load = |roots: &[Root]| {
        let found = walk::find(roots, console);
        let mut files = walk::read(&found, console);
        let renderings = if args.render { render::replace(&mut files, &found, console) } else { Vec::new() };
        (files, renderings, found)
    };
    let roots = walk::roots(&args.paths);
    let (files, renderings, found) = load(&roots);
    // What is rendered is asked for as a whole.
    let unasked = found.iter().filter(|file| file.is_context && renderings.is_empty());
    let unasked = unasked.map(|file| files::name(&file.shown)).collect();
    let (mut past, mut past_paths) = (Vec::new(), Vec::new());
    for path in previous {
        match path.to_str().and_then(|text| text.strip_prefix("git:")) {
            Some(revision) => {
                past.extend(git::files_at(revision, &roots, args.render, |roots| load(roots).0)?)
            }
            None => past_paths.push(path.clone()),
        }
    }
    past.extend(load(&walk::roots(&past_paths)).0);
    Ok(Gathered { input: Box::leak(Box::new(Input { files, previous: past, ..facts })), renderings, unasked })
}

/// The configuration, inventories and variables for the manifests at `paths`.
pub fn of_facts(facts: &Facts, paths: &[PathBuf]) -> Result<Input> {
    let config_path = facts.config.clone().or_else(|| nearest_config(paths));
    let config = config_path.as_deref().map(read_config).transpose()?.unwrap_or_default();
    let config_folder = config_path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let inventories = inventories(&config, config_folder, &facts.inventories)?;
    Ok(Input { config, inventories, variables: variables(facts)?, ..Input::default() })
}

fn read_config(path: &Path) -> Result<Config> {
    let file = files::read(path)?;
    Config::from_toml(&file.text).map_err(|cause| anyhow!("{}: {cause}", file.path))
}

/// Looks in and above the folder that holds all the paths, then in and above the working directory.
fn nearest_config(paths: &[PathBuf]) -> Option<PathBuf> {
    let here = Path::new(".").canonicalize().ok()?;
    let real: Vec<PathBuf> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let shared = real.first().into_iter().flat_map(|first| first.ancestors());
    let shared = shared.filter(|folder| real.iter().all(|path| path.starts_with(folder)));
    let found =
        shared.chain(here.ancestors()).map(|folder| folder.join(CONFIG_NAME)).find(|path| path.is_file())?;
    Some(found.strip_prefix(&here).unwrap_or(&found).to_owned())
}

fn inventories(config: &Config, config_folder: &Path, named: &[PathBuf]) -> Result<Vec<File>> {
    // The name keeps the configuration's own spelling, by which the core finds the clusters that it is bound to.
    let configured = config.inventories.iter().map(|inventory| config_folder.join(&inventory.path));
    let configured = configured.map(|path| (path.to_string_lossy().into_owned(), path));
    let mut seen = HashSet::new();
    configured
        .chain(named.iter().map(|path| (files::name(path), path.clone())))
        .filter(|(_, path)| path.canonicalize().map_or(true, |real| seen.insert(real)))
        .map(|(name, path)| files::read_as(&path, name))
        .collect()
}

/// A later file wins over an earlier one, and `--var` over all of them.
fn variables(facts: &Facts) -> Result<BTreeMap<String, String>> {
    let mut variables = BTreeMap::new();
    for path in &facts.variable_files {
        let file = files::read(path)?;
        variables.extend(manifest::parse_variables(&file.path, &file.text)?);
    }
    variables.extend(facts.variables.iter().cloned());
    Ok(variables)
}
