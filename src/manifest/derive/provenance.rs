//! Which build made an object, and where each of its values was written.

use rustc_hash::FxHashMap;

use super::helm::Rendering;
use super::origin::{Details, Origin};
use crate::object::{Node, Object, Span, Text};

/// What an object is called in its own file, with the namespace that all its kustomizations agree on.
#[derive(Clone, Debug)]
pub struct WrittenName {
    pub name: Text,
    pub namespace: Option<Text>,
}

#[derive(Clone, Debug)]
pub struct Built {
    build: u32,
    /// Where the object itself is written.
    file: u32,
    pub written: WrittenName,
    pub is_asked: bool,
    /// By their index, the nodes that are not simply written in that file.
    origins: Vec<(u32, Origin)>,
}

impl Built {
    pub fn new(build: u32, file: u32, written: WrittenName, is_asked: bool) -> Self {
        Self { build, file, written, is_asked, origins: Vec::new() }
    }

    /// To be called in the order of the indices.
    pub fn record(&mut self, index: u32, origin: Origin) {
        if origin != Origin::in_file(self.file) {
            self.origins.push((index, origin));
        }
    }

    fn origin(&self, node: &Node) -> Origin {
        let position = self.origins.binary_search_by_key(&node.id.index, |(index, _)| *index);
        let found = position.ok().and_then(|position| self.origins.get(position));
        found.map_or(Origin::in_file(self.file), |(_, origin)| *origin)
    }

    /// Whether a node stands in the object's own document, which spans `whole`, and no patch or variable gave it.
    pub fn is_own(&self, whole: Span, origin: Origin, node: &Node) -> bool {
        origin.file == self.file
            && !origin.is_moved
            && whole.start <= node.span.start
            && node.span.end <= whole.end
    }
}

/// A build's use of a document, or of a value that is written outside its object. Each has the file first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Use {
    InObject(u32, Span),
    /// By its start. A build may put a variable into objects that netfit does not read, so having it counts.
    AsVariable(u32, u32),
}

/// How often each is made.
#[derive(Debug, Default)]
pub struct Uses(FxHashMap<Use, u32>);

impl Uses {
    pub fn add_all(&mut self, uses: &[Use]) {
        for one in uses {
            *self.0.entry(*one).or_default() += 1;
        }
    }

    fn of(&self, file: u32, span: Span) -> u32 {
        let in_objects = self.0.get(&Use::InObject(file, span));
        in_objects.max(self.0.get(&Use::AsVariable(file, span.start))).copied().unwrap_or_default()
    }
}

/// Where a node of a built object is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub file: u32,
    pub span: Span,
    /// In the object's own document.
    pub is_own: bool,
    /// Under the key that it has in the object.
    pub has_key: bool,
    /// The text there is the value as it stands.
    pub is_literal: bool,
    /// A chart made it, and no line of the values is proven to have given it. The span is the release's.
    pub is_unproven: bool,
}

/// The builds of the current files, or those of the previous ones.
#[derive(Debug, Default)]
pub struct Builds {
    pub names: Vec<String>,
    /// For each build, the number of its tree. They rise.
    pub trees: Vec<u32>,
    /// By the id of the object, less `first_object`.
    pub(super) objects: FxHashMap<u32, Built>,
    pub(super) details: Details,
    pub(super) renderings: Vec<Rendering>,
    pub(super) uses: Uses,
    /// The previous objects and files are numbered after the current ones.
    pub first_object: u32,
    pub first_file: u32,
}

impl Builds {
    pub fn of(&self, object: &Object) -> Option<&Built> {
        self.objects.get(&object.id().checked_sub(self.first_object)?)
    }

    /// For a later run to start from: the objects that stay point into the same table.
    #[cfg(feature = "authoring")]
    pub fn lend_details(&mut self) -> Self {
        Self { details: std::mem::take(&mut self.details), ..Self::default() }
    }

    /// Takes in that run. `moves` has the ids that change, each with the position of its new object there.
    #[cfg(feature = "authoring")]
    pub fn take_over(&mut self, mut later: Self, moves: &[(u32, Option<u32>)]) {
        (self.details, self.uses) = (later.details, later.uses);
        for (id, position) in moves {
            match position.and_then(|position| later.objects.remove(&position)) {
                Some(built) => self.objects.insert(*id, built),
                None => self.objects.remove(id),
            };
        }
    }

    pub fn name_of(&self, object: &Object) -> Option<&str> {
        self.names.get(self.of(object)?.build as usize).map(String::as_str)
    }

    /// The ids of the objects that are there only for references to find.
    pub fn unasked(&self) -> impl Iterator<Item = u32> {
        self.objects.iter().filter(|(_, built)| !built.is_asked).map(|(id, _)| self.first_object + id)
    }

    pub fn written_names(&self) -> impl Iterator<Item = (u32, &WrittenName)> {
        self.objects.iter().map(|(id, built)| (self.first_object + id, &built.written))
    }

    /// Why a build has left a node unknown.
    pub fn reason(&self, object: &Object, node: &Node) -> Option<&str> {
        self.details.reason(self.of(object)?.origin(node))
    }

    /// `None` if the object is not built. For a value from a chart, the first call runs helm.
    pub fn spot(&self, object: &Object, node: &Node) -> Option<Spot> {
        let mut spot = self.spot_without_proof(object, node)?;
        let mut origin = self.of(object)?.origin(node);
        // The release may itself come from a chart, which was rendered earlier.
        while let Some(rendered) = self.details.rendered(origin) {
            let rendering = self.renderings.get(rendered.rendering as usize);
            let Some(giver) = rendering.and_then(|rendering| rendering.giver(rendered.position)) else {
                break;
            };
            origin = Origin::of(giver);
            let (file, span) = match self.details.sole_source(giver) {
                Some(splice) => (splice.file, splice.span),
                None => (origin.file, giver.span),
            };
            let is_unproven = self.details.rendered(origin).is_some();
            spot = Spot { file: self.first_file + file, span, is_unproven, ..spot };
        }
        Some(spot)
    }

    /// The same, but what a chart made points at its release.
    pub fn spot_without_proof(&self, object: &Object, node: &Node) -> Option<Spot> {
        let built = self.of(object)?;
        let origin = built.origin(node);
        Some(Spot {
            file: self.first_file + origin.file,
            span: node.span,
            is_own: built.is_own(object.root.span, origin, node),
            has_key: !origin.is_moved,
            is_literal: !origin.is_computed,
            is_unproven: self.details.rendered(origin).is_some(),
        })
    }

    /// Whether a change to the text of this node would show in another object or field too.
    pub fn is_shared(&self, object: &Object, node: &Node) -> bool {
        let Some(built) = self.of(object) else { return false };
        let origin = built.origin(node);
        if !built.is_own(object.root.span, origin, node) {
            return !origin.is_computed && self.uses.of(origin.file, node.span) > 1;
        }
        let is_copied = node.id.index != 0 && self.uses.of(origin.file, node.span) > 0;
        is_copied || self.uses.of(built.file, object.root.span) > 1
    }
}
