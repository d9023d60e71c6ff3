//! Settings that only the admission policy reads.

use super::{Config, config_types};

config_types! {
    #[derive(Default)]
    #[serde(default)]
    pub struct Admission {
        pub mode: AdmissionMode,
        /// Judge each object by itself, and read nothing from the cluster.
        pub object_alone: bool,
        /// Deny creates for a paused Cluster too. `clusterctl move` then fails on old faults.
        pub deny_while_paused: bool,
        /// Patterns of the users whose updates only report what the cloud has, and are never denied.
        /// Omitted means the providers' own service accounts, and any update that records a range's id.
        pub controllers: Option<Vec<String>>,
        /// The user that policy-server runs as. If set, its right to list is checked before each list.
        pub policy_server_user: Option<String>,
        /// A ConfigMap in which each key is an inventory file.
        pub inventory_config_map: Option<ConfigMapName>,
    }

    #[derive(Copy, Default)]
    pub enum AdmissionMode {
        /// Deny the errors that a request introduces.
        #[default]
        Validate,
        /// Fill in ranges from a pool.
        Allocate,
    }

    pub struct ConfigMapName {
        pub namespace: String,
        pub name: String,
    }
}

impl Admission {
    pub fn allocates(&self) -> bool {
        self.mode == AdmissionMode::Allocate
    }

    pub(super) fn validate(&self, whole: &Config) -> Result<(), String> {
        let inventory = self.inventory_config_map.as_ref();
        let is_ipv6 = |pool: &super::Pool| pool.cidrs.iter().any(|range| range.0.addr().is_ipv6());
        let complaints = [
            (self.allocates() && whole.pools.is_empty(), "mode: `allocate` needs an entry in `pools`"),
            (
                self.allocates() && whole.pools.iter().any(is_ipv6),
                "mode: `allocate` fills in IPv4 ranges, and an entry in `pools` has an IPv6 one",
            ),
            (
                self.object_alone && (self.allocates() || inventory.is_some()),
                "objectAlone: allocating and `inventoryConfigMap` both need to read the cluster",
            ),
            (
                inventory.is_some_and(|map| map.namespace.is_empty() || map.name.is_empty()),
                "inventoryConfigMap: give both `namespace` and `name`",
            ),
        ];
        match complaints.into_iter().find(|(applies, _)| *applies) {
            Some((_, complaint)) => Err(format!("admission.{complaint}")),
            None => Ok(()),
        }
    }
}
