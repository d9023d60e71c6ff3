apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: larch
spec:
  clusterNetwork:
    pods:
      cidrBlocks: [192.168.0.0/16]
    services:
      cidrBlocks: [10.128.0.0/12]
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: IBMPowerVSCluster
    name: larch
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta3
kind: IBMPowerVSCluster
metadata:
  name: larch
spec:
  topology: LoadBalancer
  zone: wdc06
  resourceGroup:
    type: Reference
    reference:
      name: platform
  workspace:
    type: Reference
    reference:
      name: shared-workspace
  network:
    type: Provision
    provision:
      dhcpServer:
        name: shared
  vpc:
    type: Provision
    region: us-east
    provision:
      name: larch
  transitGateway:
    type: Provision
    vpcConnection:
      type: Provision
    powerVSConnection:
      type: Provision
