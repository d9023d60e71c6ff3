//! The manifests that `suggest cluster` prints.

use crate::providers::Layout;

pub fn manifests(layout: &Layout) -> String {
    let Layout { name, api_address, .. } = layout;
    let nodes = layout.subnets.iter().flatten().next().map(ToString::to_string).unwrap_or_default();
    format!(
        r#"apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: GCPCluster
metadata:
  name: {name}
spec:
  project: my-project # TODO: your project, and credentialsRef unless the controller's credentials serve
  region: europe-west1 # TODO: your region
  network:
    name: {name}
    autoCreateSubnetworks: false
    subnets:
      - name: {name}-nodes
        cidrBlock: {nodes}
  # TODO: peer this network with the management cluster's, which must reach this address.
  loadBalancer:
    loadBalancerType: Internal
    internalLoadBalancer:
      subnet: {name}-nodes
      ipAddress: {api_address}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: GCPMachineTemplate
metadata:
  name: {name}
spec:
  template:
    spec:
      instanceType: n2-standard-4 # TODO: your machine type, and an image with Kubernetes
      subnet: {name}-nodes
"#
    )
}
