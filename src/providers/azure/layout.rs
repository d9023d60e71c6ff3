//! The manifests that `suggest cluster` prints.

use ipnet::IpNet;

use crate::providers::Layout;

fn list(ranges: &[IpNet]) -> String {
    ranges.iter().map(|range| format!("\"{range}\"")).collect::<Vec<_>>().join(", ")
}

pub fn manifests(layout: &Layout) -> String {
    let Layout { name, api_address, .. } = layout;
    let vnet = list(&layout.network);
    let [control_plane, nodes] = [0, 1].map(|slot| list(layout.subnets.get(slot).map_or(&[], Vec::as_slice)));
    format!(
        r#"apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata:
  name: {name}
spec:
  location: westeurope # TODO: your region
  subscriptionID: 00000000-0000-0000-0000-000000000000 # TODO: your subscription
  identityRef:
    apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
    kind: AzureClusterIdentity
    name: cluster-identity # TODO: your credentials
  resourceGroup: {name}
  networkSpec:
    vnet:
      name: {name}-vnet
      cidrBlocks: [{vnet}]
    subnets:
      - name: control-plane
        role: control-plane
        cidrBlocks: [{control_plane}]
      - name: nodes
        role: node
        cidrBlocks: [{nodes}]
    # TODO: peer this vnet with the management cluster's, which must reach this address.
    apiServerLB:
      type: Internal
      frontendIPs:
        - name: api
          privateIP: {api_address}
    controlPlaneOutboundLB:
      frontendIPsCount: 1
    nodeOutboundLB:
      frontendIPsCount: 1
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachineTemplate
metadata:
  name: {name}
spec:
  template:
    spec:
      vmSize: Standard_D4s_v5 # TODO: your machine size
      sshPublicKey: ""
      osDisk:
        osType: Linux
        diskSizeGB: 128
"#
    )
}
