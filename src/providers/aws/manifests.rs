//! What `suggest cluster` writes: a VPC with a private and a public subnet in each of three zones.

use std::fmt::Write;

use super::PROVIDER;
use crate::model::SubnetRole;
use crate::providers::Layout;

const REGION: &str = "us-east-1";

pub fn write(layout: &Layout) -> String {
    let name = &layout.name;
    let Some(vpc) = layout.network.first() else { return String::new() };
    let slots = PROVIDER.planning.iter().flat_map(|planning| planning.slots);
    let mut subnets = String::new();
    for (slot, range) in slots.zip(layout.subnets.iter().filter_map(|ranges| ranges.first())) {
        let letter = slot.name.rsplit('-').next().unwrap_or_default();
        let is_public = slot.role == SubnetRole::LoadBalancer;
        let _ = write!(
            subnets,
            "
      - id: {name}-{}
        availabilityZone: {REGION}{letter}
        cidrBlock: {range}
        isPublic: {is_public}",
            slot.name
        );
    }
    format!(
        "apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata:
  name: {name}
spec:
  region: {REGION} # TODO: your region, here and in each availabilityZone
  sshKeyName: default # TODO: your EC2 key pair
  controlPlaneLoadBalancer:
    loadBalancerType: nlb
  network:
    vpc:
      cidrBlock: {vpc}
    subnets:{subnets}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata:
  name: {name}
spec:
  template:
    spec:
      instanceType: t3.large # TODO: your instance type
      iamInstanceProfile: control-plane.cluster-api-provider-aws.sigs.k8s.io # TODO: a narrower one for workers
"
    )
}
