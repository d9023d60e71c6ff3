//! The manifests of a new cluster.

use crate::providers::Layout;
use crate::wording::all_of;

pub fn manifests(Layout { name, network, subnets, .. }: &Layout) -> String {
    let (network, subnet) = (all_of(network.first()), all_of(subnets.iter().flatten().next()));
    format!(
        "\
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: HetznerCluster
metadata:
  name: {name}
spec:
  controlPlaneRegions: [fsn1] # TODO: your locations, all in the network zone below
  controlPlaneEndpoint:
    host: \"\"
    port: 443
  controlPlaneLoadBalancer:
    region: fsn1
  hcloudNetwork:
    enabled: true
    cidrBlock: {network}
    subnetCidrBlock: {subnet}
    networkZone: eu-central
  hetznerSecretRef:
    name: hetzner # TODO: the Secret that holds your API token
    key:
      hcloudToken: hcloud
  sshKeys:
    hcloud:
      - name: {name} # TODO: an SSH key of your project
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: HCloudMachineTemplate
metadata:
  name: {name}
spec:
  template:
    spec:
      type: cpx32 # TODO: a server type
      imageName: ubuntu-24.04 # TODO: your node image
"
    )
}
