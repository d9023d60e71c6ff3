//! An input that is asked about again and again while its files are edited.

use std::collections::BTreeSet;

use super::footprint::{memory_for, refuse_if_spent};
use super::{Checkout, Error, Input, Layout, Plan, Session, Surface, answers, session};
use crate::config::Waivers;
use crate::engine::{Analysis, Difference, Memo};
use crate::finding::Log;
use crate::inventory::Inventory;
use crate::manifest::{Manifests, Rereader};
use crate::memory::Memory;
use crate::model::Cluster;
use crate::object::Store;

/// Keeps the parsed files and the clusters between edits. Its answers are those of a new [`Session`].
///
/// After an edit it reads that file again, with the builds that use it and the clusters that come from those. It reads
/// everything again if the edit adds an object or a build, or if the input has a previous state or is rendered.
#[derive(Debug)]
pub struct Workspace {
    input: Input,
    checkout: Checkout,
    surface: Surface,
    kept: Option<Kept>,
    /// The positions of the files that have changed since.
    edited: BTreeSet<usize>,
    whole_readings: usize,
}

answers! {
    /// A cluster keeps its number for as long as it does not change.
    #[non_exhaustive]
    pub struct News {
        /// The numbers of the clusters, in the order of `show` and `plan`.
        pub all: Vec<u32>,
        /// The numbers of those in `layout` and `plan`.
        pub changed: Vec<u32>,
        pub layout: Layout,
        pub plan: Plan,
    }
}

#[derive(Debug)]
struct Kept {
    manifests: Manifests<'static>,
    rereader: Option<Rereader>,
    store: Store,
    inventory: Inventory,
    analysis: Analysis,
    memo: Memo,
}

impl Workspace {
    pub fn new(input: Input, checkout: Checkout, surface: Surface) -> Self {
        Self { input, checkout, surface, kept: None, edited: BTreeSet::new(), whole_readings: 0 }
    }

    pub fn input(&self) -> &Input {
        &self.input
    }

    /// How often it has had to read every file.
    pub fn whole_readings(&self) -> usize {
        self.whole_readings
    }

    /// Gives the file at this position of the input another text. Nothing is read until the next question.
    pub fn edit(&mut self, position: usize, text: String) {
        if let Some(file) = self.input.files.get_mut(position).filter(|file| file.text != text) {
            file.text = text;
            self.edited.insert(position);
        }
    }

    pub fn ask<T>(&mut self, question: impl FnOnce(&Session) -> T) -> Result<T, Error> {
        self.ask_with_memo(|session, _| question(session))
    }

    /// `show` and `plan`, without the clusters that are as they were in the last answer to this.
    pub fn news(&mut self) -> Result<News, Error> {
        self.ask_with_memo(|session, memo| {
            let id = |cluster: &Cluster| cluster.place.node.object;
            // How full a pool is depends on the other clusters.
            let is_news = |cluster: &&Cluster| memo.take_news(cluster) || !cluster.pools.is_empty();
            let changed: Vec<&Cluster> = session.listed().filter(is_news).collect();
            News {
                all: session.listed().map(id).collect(),
                changed: changed.iter().copied().map(id).collect(),
                layout: session.layout_of(changed.clone()),
                plan: session.plan_of(changed),
            }
        })
    }

    fn ask_with_memo<T>(&mut self, question: impl FnOnce(&Session, &mut Memo) -> T) -> Result<T, Error> {
        let memory = memory_for(&self.input)?;
        let edited = std::mem::take(&mut self.edited);
        let kept = match self.kept.take() {
            Some(kept) if edited.is_empty() => Some(kept),
            Some(kept) => self.read_edited(kept, edited, &memory),
            None => None,
        };
        let (kept, memory) = match kept {
            Some(kept) => (kept, memory),
            None => {
                let memory = memory_for(&self.input)?;
                (self.read_all(&memory)?, memory)
            }
        };
        let Kept { manifests, rereader, store, inventory, analysis, mut memo } = kept;
        let (input, surface) = (&self.input, self.surface);
        let manifests = manifests.with_files(input.files.iter().chain(&input.previous));
        let session = Session { input, manifests, store, inventory, analysis, surface };
        session.count_report(&memory);
        refuse_if_spent(&memory)?;
        let answer = question(&session, &mut memo);

        let Session { manifests, store, inventory, analysis, .. } = session;
        let manifests = manifests.with_files(std::iter::empty());
        self.kept = Some(Kept { manifests, rereader, store, inventory, analysis, memo });
        Ok(answer)
    }

    fn read_all(&mut self, memory: &Memory) -> Result<Kept, Error> {
        self.whole_readings += 1;
        let Self { input, checkout, .. } = &*self;
        let inventory = session::read_settings(input)?;
        let (manifests, objects, rereader) = Rereader::read(input, checkout, memory)?;
        let mut store = manifests.store_of(objects);
        store.watch();
        let mut memo = Memo::default();
        let analysis =
            memo.analyse(&Waivers::new(&input.config, &store), &inventory, None, Log::within(memory));
        let manifests = manifests.with_files(std::iter::empty());
        Ok(Kept { manifests, rereader, store, inventory, analysis, memo })
    }

    fn read_edited(&self, mut kept: Kept, edited: BTreeSet<usize>, memory: &Memory) -> Option<Kept> {
        let Kept { manifests, rereader, store, .. } = &mut kept;
        let changes = rereader.as_mut()?.reread(manifests, &edited, (&self.input, &self.checkout), memory)?;
        let replaced = changes.iter().map(|(id, _)| *id).collect();
        let mut difference = Difference { replaced, questions: store.replace(changes) };
        difference.replaced.extend(store.renew_former_names(|store| manifests.inform(store)));
        let (waivers, earlier) =
            (Waivers::new(&self.input.config, &kept.store), (kept.analysis.clusters, difference));
        kept.analysis = kept.memo.analyse(&waivers, &kept.inventory, Some(earlier), Log::within(memory));
        Some(kept)
    }
}
