use crate::finding::{Edit, declare_rule};
use crate::reader::{Field, Reader};

declare_rule! {
    /// A VPC subnet has a `cidr`, which the provider never sends to IBM Cloud.
    ///
    /// The provider asks for 256 addresses, and the cloud places them anywhere in the zone's prefix. Firewall
    /// rules or routes that are written for the range in the manifest will not match. To choose the range,
    /// create the subnet yourself and refer to it by id.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
    /// kind: IBMVPCCluster
    /// metadata:
    ///   name: yew
    /// spec:
    ///   region: eu-de
    ///   resourceGroup: platform
    ///   controlPlaneLoadBalancer: {name: yew}
    ///   network:
    ///     controlPlaneSubnets: [{name: yew-control, zone: eu-de-1, cidr: 10.243.8.0/22}]
    ///     loadBalancers: [{name: yew}]
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
    /// kind: IBMVPCCluster
    /// metadata:
    ///   name: yew
    /// spec:
    ///   region: eu-de
    ///   resourceGroup: platform
    ///   controlPlaneLoadBalancer: {name: yew}
    ///   network:
    ///     controlPlaneSubnets: [{name: yew-control, zone: eu-de-1}]
    ///     loadBalancers: [{name: yew}]
    /// ```
    RULE = "ibm-subnet-cidr-ignored", Warning, OnRead
}

pub fn check(reader: &Reader, subnet: &Field) {
    let field = subnet.get("cidr");
    if field.is_mentioned() {
        let fault = RULE.at(&field, "a VPC subnet's cidr is ignored").label("never sent to IBM Cloud").help(
            "A new subnet gets a /24 of the cloud's choosing. To choose the range, create the subnet yourself \
             and refer to it by id.",
        );
        reader.report(fault.fix(|| ("remove cidr", [Edit::remove(&field)])));
    }
}
