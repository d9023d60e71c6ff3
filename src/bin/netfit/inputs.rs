//! The configuration, inventories and variables of a run.

use anyhow::{Result, anyhow};
use netfit::api::Input;
use netfit::config::Config;

use crate::args::Facts;
use crate::files;

pub fn gather(facts: &Facts) -> Result<Input> {
    let config = match &facts.config {
        Some(path) => Config::from_toml(&files::read(path)?.text).map_err(|cause| anyhow!(cause))?,
        None => Config::default(),
    };
    let inventories = facts.inventories.iter().map(|path| files::read(path)).collect::<Result<_>>()?;
    Ok(Input {
        config,
        inventories,
        variables: facts.variables.iter().cloned().collect(),
        ..Input::default()
    })
}
