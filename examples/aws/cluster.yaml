apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: maple
spec:
  clusterNetwork:
    pods:
      cidrBlocks: [192.168.0.0/16]
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: AWSCluster
    name: maple
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata:
  name: maple
spec:
  region: eu-west-1
  network:
    vpc:
      cidrBlock: 10.40.0.0/20
    subnets:
      - id: maple-public-a
        availabilityZone: eu-west-1a
        cidrBlock: 10.40.0.0/24
        isPublic: true
      - id: maple-private-a
        availabilityZone: eu-west-1a
        cidrBlock: 10.40.16.0/22
      - id: maple-private-b
        availabilityZone: eu-west-1b
        cidrBlock: 10.40.8.0/22
