//! Test rig for the policy as it ships: the annotated module, in the host libraries of Kubewarden.

mod cluster;
pub mod fixtures;
pub mod live;
mod policy;
pub mod requests;
mod verdict;

use std::path::{Path, PathBuf};

pub use cluster::{Cluster, Trouble};
pub use policy::{Kubernetes, call, metadata, module_path};
use serde::Deserialize;
pub use serde_json::{Value as Json, json};
pub use verdict::{Finding, Verdict, validate};

/// A path relative to the root of the repository.
pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("two levels down").join(path)
}

pub fn yaml_documents(text: &str) -> anyhow::Result<Vec<Json>> {
    Ok(serde_yaml_ng::Deserializer::from_str(text).map(Json::deserialize).collect::<Result<_, _>>()?)
}

pub fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

pub fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

pub trait Edit {
    /// A copy with `value` at a dotted path, in which a number is a position in a list. Null removes a key.
    fn with(&self, path: &str, value: impl Into<Json>) -> Json;
    fn annotated(&self, key: &str, value: &str) -> Json;
}

impl Edit for Json {
    fn with(&self, path: &str, value: impl Into<Json>) -> Json {
        let (step, rest) = path.split_once('.').unwrap_or((path, ""));
        let inner = |child: &Json| if rest.is_empty() { value.into() } else { child.with(rest, value) };
        let mut copy = self.clone();
        match step.parse::<usize>() {
            Ok(position) => copy[position] = inner(&self[position]),
            Err(_) => copy[step] = inner(&self[step]),
        }
        if let Json::Object(map) = &mut copy {
            map.retain(|_, child| !child.is_null());
        }
        copy
    }

    fn annotated(&self, key: &str, value: &str) -> Json {
        let mut copy = self.clone();
        copy["metadata"]["annotations"][key] = value.into();
        copy
    }
}
