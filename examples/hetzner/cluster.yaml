apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
spec:
  clusterNetwork:
    pods:
      cidrBlocks: [10.244.0.0/16]
    services:
      cidrBlocks: [10.96.0.0/16]
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: HetznerCluster
    name: shop
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: HetznerCluster
metadata:
  name: shop
spec:
  controlPlaneRegions: [ash]
  controlPlaneLoadBalancer:
    region: ash
  hcloudNetwork:
    enabled: true
    cidrBlock: 10.20.0.0/16
  hetznerSecretRef:
    name: hetzner
    key: {hcloudToken: hcloud}
  sshKeys: {}
