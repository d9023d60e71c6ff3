apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: cedar
spec:
  clusterNetwork:
    pods:
      cidrBlocks: [10.244.0.0/16]
    services:
      cidrBlocks: [10.96.0.0/12]
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: IBMVPCCluster
    name: cedar
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: IBMVPCCluster
metadata:
  name: cedar
spec:
  region: jp-tok
  resourceGroup: platform
  controlPlaneLoadBalancer:
    name: cedar-api
  network:
    controlPlaneSubnets:
      - name: cedar-control
        zone: jp-tok-1
    workerSubnets:
      - name: cedar-workers
        zone: jp-tok-1
        cidr: 172.16.0.0/22
    loadBalancers:
      - name: cedar-api
