apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: maple
spec:
  clusterNetwork:
    pods:
      cidrBlocks: [192.168.0.0/16]
    services:
      cidrBlocks: [10.96.0.0/16]
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: OpenStackCluster
    name: maple
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackCluster
metadata:
  name: maple
spec:
  identityRef:
    name: cloud-config
    cloudName: openstack
  externalNetwork:
    filter: {name: public}
  managedSubnets:
    - cidr: 10.6.0.0/24
      allocationPools:
        - start: 10.6.0.1
          end: 10.6.0.200
  apiServerLoadBalancer:
    enabled: true
    provider: ovn
    allowedCIDRs: [203.0.113.0/24]
