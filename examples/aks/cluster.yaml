apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
spec:
  clusterNetwork:
    services:
      cidrBlocks: [172.16.0.0/16]
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: AzureManagedCluster
    name: shop
  controlPlaneRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: AzureManagedControlPlane
    name: shop
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureManagedCluster
metadata:
  name: shop
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureManagedControlPlane
metadata:
  name: shop
spec:
  location: westeurope
  resourceGroupName: shop
  # Add `networkPluginMode: overlay`, and a node takes only one address.
  networkPlugin: azure
  virtualNetwork:
    name: shop
    cidrBlock: 10.20.0.0/16
    subnet:
      name: nodes
      cidrBlock: 10.20.0.0/23
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  name: shop-workers
spec:
  clusterName: shop
  replicas: 20
  template:
    spec:
      clusterName: shop
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AzureManagedMachinePool
        name: shop-workers
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureManagedMachinePool
metadata:
  name: shop-workers
spec:
  mode: System
  sku: Standard_D4s_v5
  maxPods: 50
