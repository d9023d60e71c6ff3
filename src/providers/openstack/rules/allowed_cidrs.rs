use crate::address::{Cidr, Family, parse_cidr, parse_ip};
use crate::finding::declare_rule;
use crate::reader::{Field, Reader};

declare_rule! {
    /// The API's allow list does not do what it says.
    ///
    /// The provider drops each entry of `allowedCIDRs` that is not an IPv4 address or range, with only an
    /// event to show for it, so those clients are locked out. With `provider: ovn` it drops the whole list,
    /// and the API is open to everyone.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: OpenStackCluster
    /// metadata: {name: ash}
    /// spec:
    ///   managedSubnets: [{cidr: 10.6.0.0/24}]
    ///   apiServerLoadBalancer:
    ///     enabled: true
    ///     allowedCIDRs: [192.168.10/24]
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    /// kind: OpenStackCluster
    /// metadata: {name: ash}
    /// spec:
    ///   managedSubnets: [{cidr: 10.6.0.0/24}]
    ///   apiServerLoadBalancer:
    ///     enabled: true
    ///     allowedCIDRs: [192.168.10.0/24, 203.0.113.7]
    /// ```
    RULE = "openstack-allowed-cidrs", Warning, OnRead
}

/// `ovn` is the field that chooses that provider, if one does.
pub fn check(reader: &Reader, list: &Field, ovn: Option<Field>) {
    if let Some(provider) = ovn.filter(|_| list.items().len() > 0) {
        let fault = RULE.at(list, "the ovn load balancer provider has no allow list").also(&provider, "ovn");
        return reader.report(fault.help("The API is left unrestricted. Use amphora, or a security group."));
    }
    for entry in list.items().filter_map(|item| item.text().known()) {
        // The provider's parser, unlike most, lets leading zeros through.
        let parts = entry.value.split('.').map(|part| {
            part.strip_prefix("00")
                .or(part.strip_prefix('0'))
                .filter(|rest| rest.starts_with(|digit: char| digit.is_ascii_digit()))
                .unwrap_or(part)
        });
        let text = parts.collect::<Vec<_>>().join(".");
        let (cause, correction) = match parse_ip(&text)
            .map(Family::of)
            .or_else(|_| parse_cidr(&text).map(|range| range.family()))
        {
            Ok(Family::V4) => continue,
            Ok(Family::V6) => ("it is IPv6", None),
            Err(error) => (error.cause, error.correction),
        };
        let fault = RULE
            .at(&entry, format!("`{entry}` is dropped from the allow list: {cause}"))
            .help("Those clients cannot reach the API. Write an IPv4 address or range.");
        reader.report(correction.into_iter().fold(fault, |fault, meant| fault.fix_to(meant)));
    }
}
