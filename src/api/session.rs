//! One run over one input: what `check`, `show`, `plan` and `suggest` all start from.

use super::{Error, Input, Location, Unchecked};
use crate::engine::{self, Analysis};
use crate::finding::Log;
use crate::inventory::Inventory;
use crate::manifest::{self, Manifests};
use crate::object::{Place, Store, path_text};

#[derive(Debug)]
pub struct Session<'a> {
    pub input: &'a Input,
    pub manifests: Manifests<'a>,
    pub store: Store,
    pub inventory: Inventory,
    pub analysis: Analysis,
}

impl<'a> Session<'a> {
    pub fn new(input: &'a Input) -> Result<Self, Error> {
        input.config.validate().map_err(Error::invalid)?;
        let inventory = read_inventories(input)?;
        let (manifests, objects) = manifest::read(input)?;
        let store = Store::new(objects);
        let analysis = engine::analyse(&store, &inventory, &input.config, Log::default());
        Ok(Self { input, manifests, store, inventory, analysis })
    }

    pub fn locate(&self, place: &Place, label: &str) -> Location {
        let Some((object, steps, node)) = self.store.trace(place) else { return Location::default() };
        Location {
            kind: Some(object.kind.to_string()),
            namespace: object.namespace.as_ref().map(ToString::to_string),
            name: Some(object.name.to_string()),
            path: Some(path_text(&steps, &place.missing)),
            label: label.to_owned(),
            ..self.manifests.locate(object.source.file, node.span)
        }
    }

    pub fn unchecked(&self) -> Vec<Unchecked> {
        let present = |entry: &engine::Unchecked| Unchecked {
            id: entry.gap.id().to_owned(),
            reason: entry.reason.clone(),
            help: entry.help.clone(),
            locations: entry.places.iter().map(|place| self.locate(place, "")).collect(),
        };
        self.analysis.unchecked.iter().map(present).collect()
    }
}

fn read_inventories(input: &Input) -> Result<Inventory, Error> {
    let mut inventory = Inventory::default();
    for file in &input.inventories {
        let binding = input.config.inventories.iter().find(|bound| file.path.ends_with(&bound.path));
        let clusters = binding.map_or(&[][..], |bound| &bound.clusters);
        inventory.import(&file.path, &file.text, clusters).map_err(Error::invalid)?;
    }
    Ok(inventory)
}
