# Adopts a network by id, which is proposed upstream.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: HetznerCluster
metadata:
  name: pine
spec:
  controlPlaneRegions: [fsn1]
  controlPlaneLoadBalancer:
    region: fsn1
  hcloudNetwork:
    enabled: true
    id: 4100
    cidrBlock: 172.18.0.0/16
  hetznerSecretRef:
    name: hetzner
    key: {hcloudToken: hcloud}
  sshKeys: {}
---
# Adopts the network that has the label caph-cluster-oak=owned.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: HetznerCluster
metadata:
  name: oak
spec:
  controlPlaneRegions: [fsn1]
  controlPlaneLoadBalancer:
    region: fsn1
  hcloudNetwork:
    enabled: true
    cidrBlock: 10.30.0.0/16
    subnetCidrBlock: 10.30.1.0/24
  hetznerSecretRef:
    name: hetzner
    key: {hcloudToken: hcloud}
  sshKeys: {}
