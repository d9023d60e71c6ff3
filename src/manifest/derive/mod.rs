//! Makes objects from objects: what kustomize, Flux, Argo CD and Helm would apply.
//!
//! `starts` finds the builds, `kustomize`, `flux`, `argo` and `helm` carry them out, and `finish` hands their objects
//! on. Every node keeps the file and span that gave its value (`origin`), so that a finding lies on the line
//! that a person edits. An object that no build uses passes through as it is written.

mod application_set;
mod argo;
mod builder;
mod bundle;
mod carried;
mod catalogue;
mod deployer;
mod deployments;
mod destination;
mod embedded;
mod finish;
mod flux;
mod fragments;
mod glob;
mod graph;
mod helm;
mod jobs;
mod kustomize;
mod library;
mod memo;
mod needs;
mod nodes;
mod origin;
mod provenance;
mod recipes;
mod repositories;
mod resource;
mod signs;
mod stage;
mod starts;
mod variables;

pub use carried::carried_by_produced;
pub use graph::{Graph, Kustomization, is_kustomization, patch_files};
pub use helm::RENDER_IT_YOURSELF;
pub use library::Library;
pub use memo::Memo;
pub use needs::{Need, needs, starts_builds};
pub use provenance::{Builds, Spot, WrittenName};
use stage::Stage;

use super::document::Context;
use super::lines::lines;
use super::read::Reading;
use super::relevance::is_checked;
use crate::source::{Checkout, Error, File};

/// The kinds that replacements may copy from. Objects of these are read even if no check wants them.
pub fn source_kinds<'a>(files: impl Iterator<Item = &'a File>) -> Vec<String> {
    let mut kinds = Vec::new();
    for file in files.filter(|file| memchr::memmem::find(file.text.as_bytes(), b"targets:").is_some()) {
        for line in lines(&file.text) {
            let named =
                line.content.split("kind:").skip(1).map(|rest| rest.trim_start_matches([' ', '"', '\'']));
            kinds.extend(
                named.filter_map(|rest| rest.split(|sign: char| !sign.is_ascii_alphanumeric()).next()),
            );
        }
    }
    kinds.sort_unstable();
    kinds.dedup();
    kinds.into_iter().map(str::to_owned).collect()
}

/// Puts the objects of builds in the place of those that they are made from.
pub fn derive(
    files: &[File],
    checkout: &Checkout,
    context: &Context,
    reading: &mut Reading,
) -> Result<(), Error> {
    let library = Library::new(files, checkout, context);
    let graph = Graph::new(&library)?;
    let mut written = std::mem::take(&mut reading.objects);
    let stage = Stage::new(&library, &graph, checkout, &context.variables, &written);
    let made = stage.build(&written, reading, None)?;
    written.retain(|object| !made.taken.contains(&object.source.file) && is_checked(object));
    stage.put_together(written, made.objects, reading);
    stage.unpack(&carried::listed_in(&reading.objects).map(|(_, entry)| entry).collect(), reading)
}
