//! What will be created, what adopted, and what deleted with the cluster?

use super::{Checkout, ClusterPlan, Error, FORMAT_VERSION, Input, Plan, PlannedResource, Session};
use crate::model::{Action, Cluster, Lifecycle, Ranges};
use crate::object::Place;

pub fn plan(input: &Input) -> Result<Plan, Error> {
    Checkout::default().plan(input)
}

impl Checkout {
    pub fn plan(&self, input: &Input) -> Result<Plan, Error> {
        Ok(Session::for_listing(input, self)?.plan())
    }
}

impl Session<'_> {
    pub fn plan(&self) -> Plan {
        self.plan_of(self.listed().collect())
    }

    pub(super) fn plan_of(&self, listed: Vec<&Cluster>) -> Plan {
        let clusters = listed.into_iter().map(|cluster| self.cluster_plan(cluster)).collect();
        Plan { version: FORMAT_VERSION, clusters, unchecked: self.unchecked() }
    }

    /// Whether a running Cluster says that its provider has made all that it had to.
    fn is_provisioned(&self, cluster: &Cluster) -> bool {
        let Some(object) = self.store.get(cluster.place.node.object) else { return false };
        let flags =
            ["status.infrastructureReady", "status.initialization.infrastructureProvisioned", "status.ready"];
        flags.iter().any(|path| object.root.at(path).and_then(|flag| flag.as_str()) == Some("true"))
    }

    fn cluster_plan(&self, cluster: &Cluster) -> ClusterPlan {
        let is_provisioned = self.is_provisioned(cluster);
        let planned =
            |kind: &str, name: &str, place: &Place, ranges: Option<&Ranges>, lifecycle: &Lifecycle| {
                let blocks = ranges.into_iter().flat_map(|ranges| ranges.effective().iter());
                PlannedResource {
                    kind: kind.into(),
                    name: name.into(),
                    cidrs: blocks.map(|block| block.value.to_string()).collect(),
                    action: lifecycle.action,
                    on_delete: lifecycle.on_delete,
                    ready: lifecycle
                        .ready
                        .or((is_provisioned && lifecycle.action == Action::Create).then_some(true)),
                    note: Some(lifecycle.note).filter(|note| !note.is_empty()).map(Into::into),
                    location: self.locate(place, ""),
                }
            };
        let networks = cluster
            .networks
            .iter()
            .map(|one| planned("network", &one.name, &one.place, Some(&one.ranges), &one.lifecycle));
        let subnets = cluster
            .subnets
            .iter()
            .map(|one| planned("subnet", &one.name, &one.place, Some(&one.ranges), &one.lifecycle));
        let others = cluster
            .resources
            .iter()
            .map(|one| planned(one.kind, &one.name, &one.place, None, &one.lifecycle));
        ClusterPlan {
            name: cluster.name.to_string(),
            namespace: cluster.namespace.as_ref().map(ToString::to_string),
            provider: cluster.provider.map(Into::into),
            build: self.build_of(cluster),
            resources: networks.chain(subnets).chain(others).collect(),
        }
    }
}
