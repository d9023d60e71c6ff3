//! The manifests of a new cluster.

use crate::providers::Layout;
use crate::wording::all_of;

pub fn manifests(Layout { name, subnets, api_address, .. }: &Layout) -> String {
    let subnet = all_of(subnets.iter().flatten().next());
    format!(
        "\
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackCluster
metadata:
  name: {name}
spec:
  identityRef:
    name: {name}-cloud-config # TODO: the Secret that holds clouds.yaml
    cloudName: openstack # TODO: the cloud in it
  externalNetwork:
    filter:
      name: public # TODO: your external network
  managedSubnets:
    - cidr: {subnet}
  managedSecurityGroups:
    allowAllInClusterTraffic: true
  apiServerLoadBalancer:
    enabled: true
  apiServerFixedIP: {api_address}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackMachineTemplate
metadata:
  name: {name}
spec:
  template:
    spec:
      flavor: m1.medium # TODO: a flavor
      image:
        filter:
          name: ubuntu-24.04 # TODO: your node image
"
    )
}
