//! What all the builds of a run share: the files, what was parsed or built already, and the limits.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::bundle::Bundle;
use super::embedded;
use super::graph::{Graph, Kustomization};
use super::helm::{Chart, Rendering};
use super::jobs::Jobs;
use super::library::Library;
use super::memo::BuilderMemo;
use super::nodes::size;
use super::origin::{Details, Origin};
use super::repositories::Repositories;
use super::resource::Resource;
use super::stage::Stage;
use crate::manifest::document::Context;
use crate::manifest::limits::{BUILT_BYTES_PER_INPUT_BYTE, Limit, MAX_BUILT_BYTES};
use crate::manifest::objects::{Document, Harvest};
use crate::manifest::read::documents;
use crate::manifest::split;
use crate::manifest::substitute::Variables;
use crate::object::{Node, Object, Text};
use crate::source::Checkout;

/// By file, what had to be read beside the objects as they are written.
#[derive(Debug, Default)]
pub struct ReadForBuilds {
    /// Files with placeholders, read again with those left in, and files that only a build has needed.
    pub deferred: FxHashMap<u32, Harvest>,
    documents: FxHashMap<u32, Option<Arc<[Node]>>>,
}

impl ReadForBuilds {
    pub fn forget(&mut self, file: u32) {
        self.deferred.remove(&file);
        self.documents.remove(&file);
    }
}

pub struct Builder<'a> {
    pub library: &'a Library<'a>,
    pub graph: &'a Graph,
    pub checkout: &'a Checkout,
    pub jobs: &'a mut Jobs,
    /// From `--var` and the configuration.
    pub user_variables: &'a Variables,
    pub repositories: &'a Repositories,
    pub namespaces: &'a FxHashMap<u32, Option<Text>>,
    /// Set if the input is to be built again after edits.
    pub memo: Option<&'a mut BuilderMemo>,
    pub details: Details,
    pub renderings: Vec<Rendering>,
    /// Each with the files that were consulted for it.
    pub charts: FxHashMap<u32, (Rc<Chart>, Vec<u32>)>,
    /// The objects of every file as they were first read, in the order of their files.
    written: &'a [Object],
    pub read: ReadForBuilds,
    /// The kustomizations that several builds share, by their file, each with the files that were consulted for it.
    pub bases: FxHashMap<u32, Rc<(Bundle, Vec<u32>)>>,
    pub built_before: FxHashSet<u32>,
    /// The kustomizations that are being built, the outermost first.
    pub open: Vec<u32>,
    /// The file that a refusal is about.
    pub current: u32,
    pub builds: usize,
    /// In bytes.
    room: usize,
}

impl<'a> Builder<'a> {
    pub fn new(
        stage: &'a Stage<'a>,
        jobs: &'a mut Jobs,
        written: &'a [Object],
        mut memo: Option<&'a mut BuilderMemo>,
    ) -> Self {
        let Stage { library, graph, checkout, user_variables, repositories, namespaces } = stage;
        let input_bytes: usize = library.files.iter().map(|file| file.text.len()).sum();
        Self {
            library,
            graph,
            checkout,
            jobs,
            renderings: Vec::new(),
            charts: FxHashMap::default(),
            user_variables,
            written,
            repositories,
            namespaces,
            details: Details::default(),
            read: memo.as_mut().map(|memo| std::mem::take(&mut memo.read)).unwrap_or_default(),
            memo,
            bases: FxHashMap::default(),
            built_before: FxHashSet::default(),
            open: Vec::new(),
            current: 0,
            builds: 0,
            room: MAX_BUILT_BYTES.saturating_add(input_bytes.saturating_mul(BUILT_BYTES_PER_INPUT_BYTE)),
        }
    }

    /// Counts memory that is copied, and work in proportion to it.
    pub fn spend(&mut self, bytes: usize) -> Result<(), Limit> {
        self.room = self.room.checked_sub(bytes).ok_or(Limit::BuiltSize)?;
        Ok(())
    }

    pub fn kustomization_in(&self, folder: &str) -> Option<&'a Kustomization> {
        self.graph.in_folder(folder).inspect(|found| found.consult(self.library))
    }

    pub fn written_in(&self, file: u32) -> &'a [Object] {
        let start = self.written.partition_point(|object| object.source.file < file);
        let end = self.written.partition_point(|object| object.source.file <= file);
        self.written.get(start..end).unwrap_or_default()
    }

    /// The object that a built one was made from.
    pub fn as_written(&self, file: u32, start: u32) -> Option<&Object> {
        let in_file = if self.library.is_asked(file) {
            self.written_in(file)
        } else {
            &self.read.deferred.get(&file)?.objects
        };
        in_file.get(in_file.binary_search_by_key(&start, |written| written.root.span.start).ok()?)
    }

    /// For when a file that is to be checked has had a part in all that a bundle holds.
    pub fn ask_for(&self, bundle: &mut Bundle) {
        if self.library.has_context() {
            bundle.ask_for_all();
        }
    }

    /// The objects of a file, with their placeholders as written.
    pub fn resources(&mut self, file: u32) -> Result<Vec<Resource>, Limit> {
        let is_asked = self.library.is_asked(file);
        if (self.library.text(file).contains('$') || !is_asked) && !self.read.deferred.contains_key(&file) {
            let harvest = self.read_again(file)?;
            self.read.deferred.insert(file, harvest);
        }
        let objects = self.read.deferred.get(&file).map_or(self.written_in(file), |harvest| &harvest.objects);
        let mut resources = Vec::with_capacity(objects.len());
        for object in objects {
            let mut root = object.root.clone();
            Origin::in_file(file).give_to_all(&mut root);
            resources.push(Resource { is_asked, ..Resource::new(root) });
        }
        self.spend(resources.iter().map(Resource::size).sum())?;
        Ok(resources)
    }

    fn read_again(&self, file: u32) -> Result<Harvest, Limit> {
        let mut all = Harvest::default();
        let Some(found) = self.library.files.get(file as usize) else { return Ok(all) };
        for document in documents(file, found, false)? {
            let harvest = document.read(&self.library.context)?;
            all.objects.extend(harvest.objects);
            all.notices.extend(harvest.notices);
        }
        Ok(all)
    }

    /// Every document of a file, such as a patch. `None` if one does not parse.
    pub fn documents(&mut self, file: u32) -> Result<Option<Arc<[Node]>>, Limit> {
        if let Some(parsed) = self.read.documents.get(&file) {
            self.library.consult(&[file]);
            return Ok(parsed.clone());
        }
        let parsed = self.library.documents(file)?.map(Arc::from);
        self.read.documents.insert(file, parsed.clone());
        Ok(parsed)
    }

    /// The objects that a tool has printed. Their nodes have no origin yet. `None` if the text does not parse.
    pub fn read_output(&mut self, output: &str) -> Result<Option<Vec<Node>>, Limit> {
        let roots = objects_in(output, &self.library.context)?;
        self.spend(output.len() + roots.iter().flatten().map(size).sum::<usize>())?;
        Ok(roots)
    }

    /// The documents inside a string. `None` if it is no YAML.
    pub fn embedded(&self, carrier: &Node) -> Result<Option<Vec<Node>>, Limit> {
        embedded::documents(carrier, self.library, &self.details)
    }
}

/// Those that a check or a build may read.
pub fn objects_in(output: &str, context: &Context) -> Result<Option<Vec<Node>>, Limit> {
    let mut roots = Vec::new();
    for range in split::documents_within_limits(output)? {
        let harvest = Document { file: 0, text: output, range, is_ytt: false }.read(context)?;
        if harvest.objects.is_empty() && !harvest.notices.is_empty() {
            return Ok(None);
        }
        roots.extend(harvest.objects.into_iter().map(|object| object.root));
    }
    Ok(Some(roots))
}
