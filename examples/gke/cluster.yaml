apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
spec:
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: GCPManagedCluster
    name: shop
  controlPlaneRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: GCPManagedControlPlane
    name: shop
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: GCPManagedCluster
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
        region: europe-west1
        cidrBlock: 10.30.0.0/22
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: GCPManagedControlPlane
metadata:
  name: shop
spec:
  project: shop
  location: europe-west1
  clusterNetwork:
    useIPAliases: true
    pod:
      cidrBlock: 10.32.0.0/14
    service:
      cidrBlock: 10.30.0.0/20
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachinePool
metadata:
  name: shop-workers
spec:
  clusterName: shop
  replicas: 30
  template:
    spec:
      clusterName: shop
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: GCPManagedMachinePool
        name: shop-workers
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: GCPManagedMachinePool
metadata:
  name: shop-workers
spec:
  maxPodsPerNode: 64
