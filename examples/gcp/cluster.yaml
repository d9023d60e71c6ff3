apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
spec:
  clusterNetwork:
    pods:
      cidrBlocks: [10.64.0.0/16]
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: GCPCluster
    name: shop
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: GCPCluster
metadata:
  name: shop
spec:
  project: shop
  region: europe-west1
  network:
    name: shop
    autoCreateSubnetworks: false
    subnets:
      - name: nodes
        cidrBlock: 10.30.0.0/22
        secondaryCidrBlocks:
          pods: 10.64.0.0/16
      # A network is global, so another region gives no right to the same addresses.
      - name: standby
        region: europe-west4
        cidrBlock: 10.30.2.0/24
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: shop-workers
spec:
  clusterName: shop
  replicas: 40
  template:
    spec:
      clusterName: shop
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: GCPMachineTemplate
        name: shop-workers
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: GCPMachineTemplate
metadata:
  name: shop-workers
spec:
  template:
    spec:
      instanceType: n2-standard-4
      subnet: nodes
      aliasIPRanges:
        - ipCidrRange: /24
          subnetworkRangeName: pods
