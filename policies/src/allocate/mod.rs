//! The mutating policy: gives a new cluster ranges from a pool, and keeps them through updates.

mod layout;
mod pointer;
mod schemas;
mod slots;

use ipnet::IpNet;
use netfit::address::{AddressSet, parse_cidr};
use netfit::config::{ALLOCATION_ANNOTATION, Config, Pool, selects};
use netfit::inventory::Inventory;
use netfit::object::{Object, Source};
use netfit::providers::Kind;
use netfit::wording::one_of;
use serde_json::{Value as Json, json};
use slots::Slot;

use crate::judge::{Describer, History, has_finalizers};
use crate::lookup::{Lookups, family, fleet};
use crate::request::{Operation, Request};
use crate::run::{Analyser, Run, inner_ranges};
use crate::{Verdict, kinds};

/// Asks for ranges from the pool that it names.
const POOL_ANNOTATION: &str = "netfit.dev/pool";
/// Of the record `{"network":"10.64.0.0/20","pool":"prod","version":1}`.
const RECORD_VERSION: u32 = 1;
/// Matching slots takes time in the square of their number.
const MOST_LIST_ITEMS: usize = 256;

pub fn answer(payload: &[u8], request: &Request, config: &Config, lookups: &Lookups) -> Verdict {
    let subject = request
        .object
        .as_ref()
        .filter(|object| request.target.subresource.is_empty() && !object.is_template());
    let Some((subject, kind)) = subject.and_then(|object| Some((object, kinds::of(object)?))) else {
        return Verdict::admit();
    };
    let old = request.old_object.as_ref();
    let record = old.and_then(|old| old.annotation(ALLOCATION_ANNOTATION));
    let asked = subject.annotation(POOL_ANNOTATION);
    if record.is_none() && asked.is_none() {
        return Verdict::admit();
    }
    let is_long = |node: &netfit::object::Node| node.items().len() > MOST_LIST_ITEMS;
    if old.into_iter().chain([subject]).any(|object| object.root.find(&is_long).is_some()) {
        return Verdict::unchecked(&format!(
            "a list has over {MOST_LIST_ITEMS} items, so no range was filled in"
        ));
    }

    // The patch is the difference from the whole object, so this copy leaves nothing out.
    let mut whole: Json = str::from_utf8(payload).ok().and_then(|text| text.parse().ok()).unwrap_or_default();
    let mut take = |at| whole.pointer_mut(at).map(Json::take).unwrap_or_default();
    let (object, old_object) = (take("/request/object"), take("/request/oldObject"));
    match (request.operation, record, asked) {
        (Operation::Create, _, Some(pool)) => {
            let allocation = Allocation { subject, kind, request, config, lookups };
            allocation
                .make(object, pool)
                .unwrap_or_else(|why| Verdict::deny(&format!("cannot allocate: {why}")))
        }
        (Operation::Update, Some(record), _) => restore(object, &old_object, record, config),
        (Operation::Update, None, _) if old.is_some_and(|old| old.annotation(POOL_ANNOTATION) != asked) => {
            not_allocated("ranges are given only when an object is created")
        }
        _ => Verdict::admit(),
    }
}

fn not_allocated(why: &str) -> Verdict {
    Verdict::admit_with(&format!("nothing was allocated: {why}"))
}

fn write_record(object: &mut Json, record: String) -> Option<()> {
    let annotations = object.get_mut("metadata")?.as_object_mut()?.entry("annotations").or_insert(Json::Null);
    if annotations.is_null() {
        *annotations = json!({});
    }
    annotations.as_object_mut()?.insert(ALLOCATION_ANNOTATION.into(), record.into());
    Some(())
}

/// Git holds no ranges, so an update from it omits them, and the provider's webhook puts its defaults back.
/// They come from the stored object and not from the record, so a record of any version serves.
fn restore(mut object: Json, old: &Json, record: &str, config: &Config) -> Verdict {
    let analyser = Analyser { config, inventory: &Inventory::default() };
    let (stored, received) = (slots::read(old, analyser), object.clone());
    for slot in slots::read(&object, analyser).iter().filter(|slot| slot.is_open) {
        let before = stored.iter().find(|other| other.is(slot));
        if let Some(value) = before.and_then(|before| pointer::get(old, &before.pointer)) {
            slot.write(&mut object, value.clone());
        }
    }
    write_record(&mut object, record.to_owned());
    Verdict { mutated: Some(object).filter(|object| *object != received), ..Verdict::admit() }
}

struct Allocation<'a> {
    subject: &'a Object,
    kind: &'a Kind,
    request: &'a Request,
    config: &'a Config,
    lookups: &'a Lookups<'a>,
}

impl Allocation<'_> {
    fn make(&self, mut object: Json, pool: &str) -> Result<Verdict, String> {
        let is_recorded = self.subject.annotation(ALLOCATION_ANNOTATION).is_some();
        let leave = |why| Ok(if is_recorded { Verdict::admit() } else { not_allocated(why) });
        if has_finalizers(self.subject) && family::owning_cluster(self.subject).is_some() {
            return leave("the cluster is running already, and is being moved or restored");
        }
        let slots = slots::read(&object, Analyser { config: self.config, inventory: &Inventory::default() });
        if slots.is_empty() || !kinds::holds_network(self.kind) {
            return leave("the object has no range that netfit can fill in");
        }
        if !slots.iter().all(|slot| slot.is_open) {
            return leave("the object has ranges or addresses of its own");
        }
        let inventory = self.lookups.inventory()?;
        let analyser = Analyser { config: self.config, inventory: &inventory };
        if slots::read(&object, analyser).iter().any(|slot| slot.exists) {
            return leave("the object uses a network that exists already");
        }

        let pool = self.pool(pool)?;
        let mut members =
            family::read(self.subject, self.kind, self.lookups).map_err(|why| why.to_string())?;
        let before = analyser.run(members.iter().chain([self.subject]).cloned().collect());
        let block = self.choose(pool, &before, &inventory)?;
        fill(&mut object, &slots, block, pool)?;

        let subject = members.len() as u32;
        let filled = Object::from_json(&object, Source::default());
        members.extend(filled.map(|filled| Object { namespace: self.subject.namespace.clone(), ..filled }));
        let (after, history) = (analyser.run(members), History::new(&before.analysis.findings));
        if let Some(error) = after.errors().find(|error| history.is_introduced(error)) {
            let error = Describer { run: &after, subject }.finding(&error.fault, None);
            return Err(format!("{block} from pool `{}` would not work: {error}", pool.name));
        }
        Ok(Verdict { mutated: Some(object), ..Verdict::admit() })
    }

    fn pool(&self, name: &str) -> Result<&Pool, String> {
        let pools = &self.config.pools;
        pools.iter().find(|pool| pool.name == name).ok_or_else(|| {
            format!(
                "there is no pool `{name}`. Set {POOL_ANNOTATION} to {}.",
                one_of(pools.iter().map(|pool| &pool.name))
            )
        })
    }

    fn choose(&self, pool: &Pool, own: &Run, inventory: &Inventory) -> Result<IpNet, String> {
        let mut in_use = fleet::ranges_in_use(self.subject, self.lookups).map_err(|why| why.to_string())?;
        in_use.extend(inventory.records(None).flat_map(|record| &record.ranges));
        let clusters = &own.analysis.clusters;
        in_use.extend(clusters.iter().flat_map(inner_ranges).map(|range| range.value));

        let is_selected = |patterns: &[String]| {
            patterns.is_empty()
                || clusters.iter().any(|own| selects(patterns, own.namespace.as_deref(), &own.name))
        };
        let reserved = self.config.reserved_ranges.iter().filter(|reserved| is_selected(&reserved.clusters));
        let reserved: AddressSet =
            reserved.flat_map(|reserved| &reserved.cidrs).map(|range| range.0).collect();
        let free = layout::free_space(pool, &in_use, &reserved);

        let Object { namespace, name, .. } = self.subject;
        let is_named = self.subject.root.at("metadata.name").is_some();
        let seed = format!(
            "{}/{}",
            namespace.as_deref().unwrap_or_default(),
            if is_named { name } else { &*self.request.uid }
        );
        let kept = self
            .recorded_block()
            .filter(|block| block.prefix_len() == pool.prefix_length && free.contains(*block));
        kept.or_else(|| layout::choose_block(pool, &free, &seed))
            .ok_or_else(|| format!("pool `{}` has no free /{}", pool.name, pool.prefix_length))
    }

    /// The block of a record that was copied into Git without the ranges.
    fn recorded_block(&self) -> Option<IpNet> {
        let record: Json = serde_json::from_str(self.subject.annotation(ALLOCATION_ANNOTATION)?).ok()?;
        Some(parse_cidr(record.get("network")?.as_str()?).ok()?.trunc())
    }
}

fn fill(object: &mut Json, slots: &[Slot], block: IpNet, pool: &Pool) -> Result<(), String> {
    let values = layout::divide(block, slots).ok_or_else(|| {
        format!("a /{} from pool `{}` is too small for the subnets", pool.prefix_length, pool.name)
    })?;
    let written =
        slots.iter().zip(values).try_for_each(|(slot, value)| slot.write(object, slot.shaped(value)));
    let record = json!({"version": RECORD_VERSION, "pool": pool.name, "network": block.to_string()});
    written
        .and_then(|()| write_record(object, record.to_string()))
        .ok_or_else(|| "a field on the way to a range is of the wrong type".to_owned())
}
