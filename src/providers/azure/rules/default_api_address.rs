use std::net::IpAddr;

use crate::finding::declare_rule;
use crate::model::{Fact, Subnet};
use crate::providers::azure::load_balancers::DEFAULT_ADDRESS;
use crate::reader::Reader;

declare_rule! {
    /// An internal load balancer keeps its default address on an existing Azure vnet.
    ///
    /// The default, 10.0.0.100, fits the default subnet, so the webhook admits it. If the real subnet does
    /// not hold that address, the controller cannot record the real ranges, and the address cannot be changed
    /// any more. Write the vnet's ranges, the subnets' and the address together.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: AzureCluster
    /// metadata: {name: shop}
    /// spec:
    ///   networkSpec:
    ///     vnet: {name: shared, resourceGroup: networks}
    ///     subnets:
    ///       - {name: shop, role: cluster}
    ///     apiServerLB: {type: Internal}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: AzureCluster
    /// metadata: {name: shop}
    /// spec:
    ///   networkSpec:
    ///     vnet: {name: shared, resourceGroup: networks, cidrBlocks: [10.40.0.0/20]}
    ///     subnets:
    ///       - {name: shop, role: cluster, cidrBlocks: [10.40.4.0/22]}
    ///     apiServerLB:
    ///       type: Internal
    ///       frontendIPs:
    ///         - {name: api, privateIP: 10.40.4.100}
    /// ```
    RULE = "azure-default-api-address", Warning, OnRead
}

/// Where the real range is known, the neutral rules judge the address.
pub fn check(reader: &Reader, address: &Fact<IpAddr>, subnet: Option<&Subnet>) {
    let Some(subnet) = subnet.filter(|_| address.value == DEFAULT_ADDRESS) else { return };
    if subnet.ranges.actual.as_ref().is_some_and(|actual| !actual.complete) {
        let message =
            format!("the API address is {address}, but subnet `{}` seems to exist already", subnet.name);
        let help = "If its real range lacks this address, provisioning stalls and the address cannot be changed. \
                    Write the real ranges and an address in them.";
        reader.report(RULE.at(address, message).context(&subnet.place, "its range is unknown").help(help));
    }
}
