apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: hazel
spec:
  clusterNetwork:
    services:
      cidrBlocks: [10.96.0.0/12]
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: AWSManagedCluster
    name: hazel
  controlPlaneRef:
    apiGroup: controlplane.cluster.x-k8s.io
    kind: AWSManagedControlPlane
    name: hazel
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSManagedCluster
metadata:
  name: hazel
spec: {}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: AWSManagedControlPlane
metadata:
  name: hazel
spec:
  region: us-east-2
  network:
    vpc:
      id: vpc-07c3e19a5b2d84f60
    subnets:
      - id: subnet-0e41a7c92d6b3f581
      - id: subnet-0b95d3f07a1c4e672
