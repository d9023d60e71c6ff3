//! What a build has gathered so far.

use super::catalogue::is_source;
use super::deployer::Deployer;
use super::kustomize::FieldSpecs;
use super::nodes::size;
use super::recipes::Mark;
use super::resource::Resource;
use crate::manifest::limits::{Limit, MAX_OBJECTS_IN_BUILD};
use crate::manifest::notice::Notice;
use crate::memory::cost;
use crate::object::{Node, Span};

#[derive(Clone, Debug, Default)]
pub struct Bundle {
    pub resources: Vec<Resource>,
    /// Those that an [outline](Self::outline) has taken out of the resources.
    pub deployers: Vec<Deployer>,
    /// The kustomizations, manifests and charts that went into it.
    pub files: Vec<u32>,
    /// The files that something which is to be checked has used. What there is to say about them is told.
    pub asked_files: Vec<u32>,
    pub notices: Vec<Notice>,
    /// What helm or kustomize failed on, each with the file that asks for the run.
    pub failures: Vec<(u32, String)>,
    /// Where the values of its variables are written.
    pub variables: Vec<(u32, Span)>,
    /// Something that it includes is not in the input.
    pub is_partial: bool,
    /// A plain `kustomize build` would fail on it, or would download what no check needs.
    pub defies_kustomize: bool,
    /// A file or folder that it names, and that is missing or outside the repository.
    pub lacking: Option<String>,
    pub specs: FieldSpecs,
    /// kustomize's `vars`.
    pub vars: Vec<Node>,
    /// An `openapi` entry, which changes how patches merge lists.
    pub schema: Option<Node>,
    pub mark: Mark,
    /// An earlier run has made its objects, and this is only its outline.
    pub is_hollow: bool,
}

impl Bundle {
    pub fn add(&mut self, resources: impl IntoIterator<Item = Resource>) -> Result<(), Limit> {
        self.resources.extend(resources);
        if self.resources.len() + self.deployers.len() + self.vars.len() > MAX_OBJECTS_IN_BUILD {
            return Err(Limit::ObjectsInBuild);
        }
        Ok(())
    }

    pub fn absorb(&mut self, other: Bundle) -> Result<(), Limit> {
        self.deployers.extend(other.deployers);
        self.files.extend(other.files);
        self.asked_files.extend(other.asked_files);
        self.notices.extend(other.notices);
        self.failures.extend(other.failures);
        self.variables.extend(other.variables);
        self.is_partial |= other.is_partial;
        self.defies_kustomize |= other.defies_kustomize;
        self.lacking = self.lacking.take().or(other.lacking);
        self.specs.absorb(other.specs);
        self.vars.extend(other.vars);
        self.schema = self.schema.take().or(other.schema);
        self.add(other.resources)
    }

    pub fn all_deployers(&self) -> impl Iterator<Item = Deployer> {
        self.deployers.iter().cloned().chain(self.resources.iter().filter_map(Deployer::of))
    }

    /// What other builds need of it: the deployers, what those refer to, and what it was made of.
    pub fn outline(&self) -> Bundle {
        Bundle {
            resources: self.resources.iter().filter(|it| is_source(&it.id)).cloned().collect(),
            deployers: self.all_deployers().collect(),
            files: self.files.clone(),
            asked_files: self.asked_files.clone(),
            notices: self.notices.clone(),
            is_partial: self.is_partial,
            ..Bundle::default()
        }
    }

    pub fn ask_for_all(&mut self) {
        for resource in &mut self.resources {
            resource.is_asked = true;
        }
        self.asked_files.clone_from(&self.files);
        self.asked_files.extend(self.notices.iter().map(|notice| notice.file));
        self.asked_files.extend(self.failures.iter().map(|(file, _)| file));
    }

    /// Two ways to one base bring its files and notices twice.
    pub fn drop_repeats(&mut self) {
        for files in [&mut self.files, &mut self.asked_files] {
            files.sort_unstable();
            files.dedup();
        }
        self.failures.sort_unstable();
        self.failures.dedup();
        Notice::drop_repeats(&mut self.notices);
    }

    /// What a copy costs, in bytes.
    pub fn size(&self) -> usize {
        let trees = self.resources.iter().map(Resource::size).chain(self.vars.iter().map(size));
        trees.sum::<usize>() + self.files.len() * size_of::<u32>() + self.notices.len() * cost::NOTE
    }
}
