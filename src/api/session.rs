//! One run over one input: what `check`, `show`, `plan` and `suggest` all start from.

use std::hash::Hasher;

use super::footprint::{memory_for, refuse_if_spent};
use super::{Checkout, Error, Finding, Input, Location, Surface};
use crate::config::Level;
use crate::engine::{self, Analysis};
use crate::finding::{Label, Log, Severity};
use crate::inventory::Inventory;
use crate::manifest::{self, Manifests, Notice, Topic};
use crate::memory::Memory;
use crate::model::Cluster;
use crate::object::{Place, Store, path_text};
use crate::rules::malformed_yaml;

#[derive(Debug)]
pub struct Session<'a> {
    pub input: &'a Input,
    pub manifests: Manifests<'a>,
    pub store: Store,
    pub inventory: Inventory,
    pub analysis: Analysis,
    /// Whom the advice in the answers is worded for.
    pub surface: Surface,
}

impl<'a> Session<'a> {
    pub fn new(input: &'a Input) -> Result<Self, Error> {
        Self::in_checkout(input, &Checkout::default())
    }

    pub fn in_checkout(input: &'a Input, checkout: &Checkout) -> Result<Self, Error> {
        Self::within(input, checkout, &memory_for(input)?)
    }

    /// With room for the answer of `show` or `plan` too.
    pub(super) fn for_listing(input: &'a Input, checkout: &Checkout) -> Result<Self, Error> {
        let memory = memory_for(input)?;
        let session = Self::within(input, checkout, &memory)?;
        session.count_listing(&memory);
        refuse_if_spent(&memory)?;
        Ok(session)
    }

    fn within(input: &'a Input, checkout: &Checkout, memory: &Memory) -> Result<Self, Error> {
        let inventory = read_settings(input)?;
        let (manifests, objects) = manifest::read_within(input, checkout, memory)?;
        let store = manifests.store_of(objects);
        let analysis = engine::validate_and_analyse(&store, &inventory, &input.config, Log::within(memory));
        let session = Self { input, manifests, store, inventory, analysis, surface: Surface::default() };
        session.count_report(memory);
        refuse_if_spent(memory)?;
        Ok(session)
    }

    pub(super) fn listed(&self) -> impl Iterator<Item = &Cluster> + Clone {
        self.analysis.clusters.iter().filter(|cluster| cluster.listed)
    }

    pub fn locate(&self, place: &Place, label: &str) -> Location {
        self.locate_part(place, label, place.is_written())
    }

    pub(super) fn locate_label(&self, label: &Label) -> Location {
        self.locate_part(&label.place, &label.text, label.place.is_written() && !label.is_on_key)
    }

    fn locate_part(&self, place: &Place, label: &str, is_on_value: bool) -> Location {
        let Some((object, steps, _)) = self.store.trace(place) else { return Location::default() };
        let (named, path) = (object.outermost(), path_text(&steps, &place.missing));
        Location {
            kind: Some(named.kind.to_string()),
            namespace: named.namespace.as_ref().map(ToString::to_string),
            name: Some(named.name.to_string()),
            path: Some(object.wrapping().map(|wrapping| wrapping.outer_path(&path)).unwrap_or(path)),
            label: label.to_owned(),
            ..self.manifests.locate_field(object, &steps, is_on_value)
        }
    }

    /// Findings about a file's syntax, which belong to no object.
    pub fn file_findings(&self) -> Vec<Finding> {
        let rule = malformed_yaml::RULE.id;
        let finding = |notice: &Notice| {
            let Topic::Malformed(severity) = notice.topic else { return None };
            let severity = match self.input.config.rules.get(rule) {
                _ if self.is_silenced(rule) => return None,
                Some(Level::Error) if !self.manifests.is_previous(notice.file) => Severity::Error,
                Some(Level::Warning) => Severity::Warning,
                _ => severity,
            };
            let locations = self.locate_notice(notice);
            Some(Finding {
                rule: rule.to_owned(),
                severity,
                message: notice.message.clone(),
                help: notice.help.clone(),
                fingerprint: fingerprint(&[rule, &locations.first()?.file, &notice.element]),
                former: Default::default(),
                fixes: Vec::new(),
                fix_withheld: None,
                locations,
                builds: Vec::new(),
            })
        };
        self.manifests.notices.iter().filter_map(finding).collect()
    }

    /// For answers that speak of the whole input: a file that cannot be read may hold any range.
    pub(super) fn refuse_malformed(&self) -> Result<(), Error> {
        match self.file_findings().iter().find_map(|one| Some((one, one.locations.first()?))) {
            Some((finding, at)) => {
                Err(Error::invalid(format!("{}:{}: {}", at.file, at.line, finding.message)))
            }
            None => Ok(()),
        }
    }

    pub(super) fn locate_notice(&self, notice: &Notice) -> Vec<Location> {
        let locate = |(span, label): &(_, &str)| Location {
            label: (*label).to_owned(),
            ..self.manifests.locate(notice.file, *span)
        };
        notice.places.iter().map(locate).collect()
    }

    /// With no object to match, only a waiver that holds for every object applies.
    pub(super) fn is_silenced(&self, id: &str) -> bool {
        let config = &self.input.config;
        config.rules.get(id) == Some(&Level::Off)
            || config.waivers.iter().any(|waiver| waiver.rule == id && waiver.holds_for_every_object())
    }
}

fn fingerprint(parts: &[&str]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(parts.join("\0").as_bytes());
    format!("{:016x}", hasher.finish())
}

/// Checks the configuration, and reads the inventories.
pub(super) fn read_settings(input: &Input) -> Result<Inventory, Error> {
    input.config.validate().map_err(Error::invalid)?;
    let mut inventory = Inventory::default();
    for file in &input.inventories {
        let binding = input.config.inventories.iter().find(|bound| file.path.ends_with(&bound.path));
        let clusters = binding.map_or(&[][..], |bound| &bound.clusters);
        inventory.import(&file.path, &file.text, clusters).map_err(Error::invalid)?;
    }
    Ok(inventory)
}
