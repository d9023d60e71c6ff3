//! Follows Flux and Argo CD from one kustomization or folder down to all that they deploy.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::builder::Builder;
use super::bundle::Bundle;
use super::catalogue::{Catalogue, references};
use super::deployer::Deployer;
use super::flux::substitutes;
use super::helm::account_for_opaque;
use super::nodes::text;
use super::origin::notice_at;
use super::recipes::Recipe;
use super::repositories::{Located, sources};
use super::resource::{Id, Resource};
use super::signs;
use super::variables::Scope;
use crate::finding::Gap;
use crate::manifest::limits::{Limit, MAX_BUILD_NESTING, MAX_BUILDS};
use crate::manifest::paths;
use crate::manifest::relevance::{FLUX_HELM, FLUX_KUSTOMIZE};
use crate::object::{Node, Trust};

/// The objects that are applied together.
#[derive(Debug)]
pub struct Build {
    /// A kustomization's folder, or the kind and name of what deploys it.
    pub name: String,
    pub bundle: Bundle,
    /// Whether Flux has filled in its variables. If not, the user's are still to be.
    pub is_substituted: bool,
    /// Whether Flux or Argo CD is seen to apply it.
    pub is_deployed: bool,
    /// Equal for the builds of one [`Tree`], which go to one management cluster.
    pub tree: u32,
}

/// All that one starting point leads to.
#[derive(Debug, Default)]
pub struct Tree {
    pub builds: Vec<Build>,
    /// The files that those builds are made of.
    pub files: FxHashSet<u32>,
}

/// A deployer that is still to be built.
struct Pending {
    resource: Deployer,
    /// The build that holds it. `None` for the starting point.
    parent: Option<usize>,
    depth: usize,
}

impl Pending {
    fn all_in(bundle: &Bundle, parent: Option<usize>, depth: usize) -> Vec<Self> {
        bundle.all_deployers().map(|resource| Self { resource, parent, depth }).collect()
    }
}

/// How much a deployer may lack and still be built. Another build may yet bring what it lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MayLack {
    Nothing,
    Secrets,
    Anything,
}

impl Builder<'_> {
    /// `start` is what the starting point holds. `catalogue` has the sources of variables in the whole input.
    pub fn deploy(&mut self, start: &Bundle, catalogue: &Catalogue) -> Result<Tree, Limit> {
        let mut pending = Pending::all_in(start, None, 0);
        // What deploys its own folder comes first: the others then count as it delivers them.
        pending.sort_by_cached_key(|deployer| !self.may_deploy_itself(&deployer.resource));
        let mut walk = Walk::default();
        walk.own.add(start, None);
        let mut may_lack = MayLack::Nothing;
        let mut queue = VecDeque::from(pending);
        while !queue.is_empty() {
            let built_before = walk.tree.builds.len();
            let mut waiting = VecDeque::new();
            let mut fresh = VecDeque::new();
            while let Some(deployer) = queue.pop_front() {
                if deployer.parent.is_none() && walk.tree.files.contains(&deployer.resource.file()) {
                    continue;
                }
                let sources = walk.sources_of(&deployer, catalogue);
                let lacking = references(&deployer.resource).zip(&sources).filter(|(_, it)| !it.is_near);
                let lacking: Vec<&str> = lacking.map(|(reference, _)| text(reference, "kind")).collect();
                let must_wait = match may_lack {
                    MayLack::Nothing => !lacking.is_empty(),
                    MayLack::Secrets => lacking.iter().any(|kind| *kind != "Secret"),
                    MayLack::Anything => false,
                };
                if must_wait && !(deployer.parent.is_none() && self.may_deploy_itself(&deployer.resource)) {
                    waiting.push_back(deployer);
                } else {
                    let sources: Vec<_> = sources.into_iter().map(|source| source.resource).collect();
                    fresh.extend(self.build_deployer(&mut walk, deployer, &sources)?);
                }
            }
            may_lack = match may_lack {
                _ if walk.tree.builds.len() > built_before => MayLack::Nothing,
                MayLack::Nothing => MayLack::Secrets,
                _ => MayLack::Anything,
            };
            queue = fresh;
            queue.append(&mut waiting);
        }
        Ok(walk.tree)
    }

    fn may_deploy_itself(&self, deployer: &Resource) -> bool {
        let Some(spec) = deployer.root.child("spec") else { return false };
        let holds_it = |source: &Node| {
            let folder = self.library.locate(deployer.file(), text(source, "path"));
            folder.is_some_and(|folder| paths::inside(&folder, self.library.key(deployer.file())).is_some())
        };
        if deployer.id.group == FLUX_KUSTOMIZE {
            return deployer.id.name == "flux-system" || holds_it(spec);
        }
        sources(spec).iter().any(|source| source.child("path").is_some() && holds_it(source))
    }

    /// Gives the deployers that its build holds.
    fn build_deployer(
        &mut self,
        walk: &mut Walk,
        deployer: Pending,
        sources: &[Option<Resource>],
    ) -> Result<Vec<Pending>, Limit> {
        let Pending { resource, depth, parent } = deployer;
        if walk.has_built(&resource) {
            return Ok(Vec::new());
        }
        self.current = resource.file();
        self.builds += 1;
        if self.builds > MAX_BUILDS {
            return Err(Limit::Builds);
        }
        if depth >= MAX_BUILD_NESTING {
            return Err(Limit::BuildNesting);
        }
        let is_filled_in = parent
            .and_then(|parent| walk.tree.builds.get(parent))
            .is_some_and(|parent| parent.is_substituted);
        let recipe =
            || Recipe::Deployer { deployer: resource.clone(), sources: sources.to_vec(), is_filled_in };
        let bundle = self.unless_remembered(recipe, |builder| {
            builder.bundle_of(&resource, sources.to_vec(), is_filled_in)
        })?;
        let position = walk.tree.builds.len();
        let inner = Pending::all_in(&bundle, Some(position), depth + 1);
        if bundle.files.contains(&resource.file()) {
            walk.is_bootstrapped = true;
            // It delivers itself, perhaps with changes, and that copy is no second deployment.
            let is_itself = |other: &&Pending| {
                other.resource.root.span == resource.root.span && other.resource.file() == resource.file()
            };
            for copy in inner.iter().filter(is_itself) {
                walk.has_built(&copy.resource);
            }
        }
        walk.own.add(&bundle, Some(position));
        walk.tree.files.extend(&bundle.files);
        let is_substituted = resource.id.kind == "Kustomization" && substitutes(&resource);
        walk.tree.builds.push(Build {
            name: build_name(&resource.id),
            bundle,
            is_substituted,
            is_deployed: true,
            tree: 0,
        });
        Ok(inner)
    }

    /// `is_filled_in` tells whether a Flux Kustomization has put its variables into the deployer.
    fn bundle_of(
        &mut self,
        deployer: &Deployer,
        mut sources: Vec<Option<Resource>>,
        is_filled_in: bool,
    ) -> Result<Bundle, Limit> {
        let mut resource = Resource::clone(deployer);
        if !is_filled_in {
            self.fill_in_user_variables(&mut resource, &mut sources)?;
        }
        let mut bundle = match resource.id.kind.as_str() {
            "Kustomization" => self.build_flux(&resource, &sources)?,
            "HelmRelease" => self.build_helm_release(&resource, &sources)?,
            "Application" => self.build_application(&resource)?,
            "ApplicationSet" => self.generate_applications(deployer)?,
            _ => account_for_opaque(&resource),
        };
        self.pass_on(&resource, &mut bundle);
        if sources.iter().flatten().any(|source| source.is_asked) {
            self.ask_for(&mut bundle);
        }
        Ok(bundle)
    }

    /// What a deployer has made takes on its destination, the doubts about it, and whether it is to be checked.
    pub fn pass_on(&self, deployer: &Resource, bundle: &mut Bundle) {
        super::destination::deliver(deployer, &mut bundle.resources);
        if deployer.is_provisional {
            bundle.doubt(None);
        }
        for made in &mut bundle.resources {
            made.is_tentative |= deployer.is_tentative;
        }
        if deployer.is_asked {
            self.ask_for(bundle);
        }
    }

    /// For a deployer that no Flux Kustomization has filled in. Its patches are left for its own variables.
    fn fill_in_user_variables(
        &mut self,
        deployer: &mut Resource,
        sources: &mut [Option<Resource>],
    ) -> Result<(), Limit> {
        let user = Scope::of_user(self.user_variables);
        let Some(spec) = deployer.root.child_mut("spec") else { return Ok(()) };
        if deployer.id.group == FLUX_KUSTOMIZE {
            return match spec.child_mut("path") {
                Some(path) => self.substitute(path, &user, &deployer.id.kind),
                None => Ok(()),
            };
        }
        if deployer.id.group == FLUX_HELM {
            self.substitute(spec, &user, &deployer.id.kind)?;
            for source in sources.iter_mut().flatten() {
                self.substitute(&mut source.root, &user, &source.id.kind)?;
            }
        }
        Ok(())
    }

    /// The folder that `settings` name with their `path`. If it is not in the input, `bundle` is told.
    pub fn folder_of(
        &self,
        deployer: &Resource,
        settings: &Node,
        address: &str,
        bundle: &mut Bundle,
    ) -> Option<String> {
        let path = settings.child("path");
        let written = path.and_then(Node::as_str).unwrap_or_default();
        let cause = path.unwrap_or(deployer.head());
        let kind = &deployer.id.kind;
        let may_hold_cluster = || {
            signs::describes_cluster(settings)
                || signs::names_cluster(written)
                || written.split('/').any(|part| part == "clusters")
        };
        match (self.repositories.locate(self.library, deployer.file(), address, path), cause.trust) {
            (Located::Folder(folder), _) => return Some(folder),
            (Located::Missing, _) => {
                let reason = format!("the folder {written}, which this {kind} deploys, is not in the input");
                let help = "Mend the path, or add the folder to the input.";
                bundle.notices.push(notice_at(cause, Gap::MissingObject, reason).help(help));
            }
            (Located::Elsewhere, Trust::Unknown(gap))
                if self.repositories.is_own(address) || may_hold_cluster() =>
            {
                let reason = format!("the path that this {kind} deploys is not known: {}", gap.summary());
                bundle.notices.push(notice_at(cause, gap, reason));
            }
            (Located::Elsewhere, _) if may_hold_cluster() => {
                let reason =
                    format!("this {kind} deploys a folder that is not in the input, and may hold a cluster");
                let help =
                    "If it is in another repository, build it there and pipe the output to `netfit check -`.";
                bundle.notices.push(notice_at(cause, Gap::MissingObject, reason).help(help));
            }
            (Located::Elsewhere, _) => {}
        }
        None
    }
}

fn build_name(id: &Id) -> String {
    match id.namespace.as_str() {
        "" => format!("{} {}", id.kind, id.name),
        namespace => format!("{} {namespace}/{}", id.kind, id.name),
    }
}

#[derive(Default)]
struct Walk {
    tree: Tree,
    /// The sources of variables that the tree has so far.
    own: Catalogue,
    /// A hash of each deployer that was built.
    seen: FxHashSet<u64>,
    is_bootstrapped: bool,
}

struct Referred {
    resource: Option<Resource>,
    /// Whether the tree itself has it.
    is_near: bool,
}

impl Walk {
    /// Notes it as built, too. Two equal deployers in one tree are one object.
    fn has_built(&mut self, deployer: &Deployer) -> bool {
        !self.seen.insert(deployer.content_hash)
    }

    fn sources_of(&self, deployer: &Pending, catalogue: &Catalogue) -> Vec<Referred> {
        let find = |reference: &Node| match self.own.nearest(
            reference,
            &deployer.resource,
            deployer.parent,
            &self.tree.files,
        ) {
            Some(resource) => Referred { resource: Some(resource.clone()), is_near: true },
            None => {
                let mut resource = catalogue.only(reference, &deployer.resource).cloned();
                // A tree that deploys itself shows all that Flux applies, so this one may be for another cluster.
                if let Some(resource) = &mut resource {
                    resource.is_provisional |= self.is_bootstrapped;
                }
                Referred { resource, is_near: false }
            }
        };
        references(&deployer.resource).map(find).collect()
    }
}
