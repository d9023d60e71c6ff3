use crate::finding::declare_rule;
use crate::reader::{Field, Reader};

declare_rule! {
    /// A v1beta2 PowerVS object loses something when the provider converts it to v1beta3.
    ///
    /// Releases that store v1beta3 drop `regex`, `dhcpServer.id`, a load balancer's `id`, and a `dhcpServer`
    /// beside a named network. They also leave the topology empty without the `create-infra` annotation, and
    /// the transit gateway's connections empty with it. Older releases honour all of this, so it is a warning:
    /// waive it if you run one.
    ///
    /// ## Bad
    ///
    /// ```yaml bad
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
    /// kind: IBMPowerVSCluster
    /// metadata:
    ///   name: yew
    ///   annotations: {powervs.cluster.x-k8s.io/create-infra: "false"}
    /// spec:
    ///   serviceInstanceID: 5d1f0c3a
    ///   network: {regex: "^yew-.*"}
    /// ```
    ///
    /// ## Good
    ///
    /// ```yaml good
    /// apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
    /// kind: IBMPowerVSCluster
    /// metadata:
    ///   name: yew
    ///   annotations: {powervs.cluster.x-k8s.io/create-infra: "false"}
    /// spec:
    ///   serviceInstanceID: 5d1f0c3a
    ///   network: {name: yew-nodes}
    /// ```
    RULE = "ibm-conversion-loss", Warning, OnRead
}

/// Reports the field if it is written, and returns whether it is.
pub fn dropped(reader: &Reader, field: &Field, what: &str, remedy: &str) -> bool {
    if field.is_mentioned() {
        let fault =
            RULE.at(field, format!("{what} is dropped in the conversion to v1beta3")).label("dropped");
        reader.report(fault.help(format!("Only releases that still store v1beta2 read it. {remedy}")));
    }
    field.is_mentioned()
}
