//! The grammar of the command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

#[derive(Parser)]
#[command(version, about)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Will this network work?
    Check(Check),
}

#[derive(Args)]
pub struct Check {
    pub paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "json")]
    pub format: Format,
    #[arg(long)]
    pub previous: Vec<PathBuf>,
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub facts: Facts,
}

#[derive(Args)]
pub struct Facts {
    #[arg(long = "inventory")]
    pub inventories: Vec<PathBuf>,
    #[arg(long = "var", value_parser = assignment)]
    pub variables: Vec<(String, String)>,
    #[arg(long)]
    pub config: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Json,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}
