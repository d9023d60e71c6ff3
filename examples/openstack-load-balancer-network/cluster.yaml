apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackCluster
metadata:
  name: ash
spec:
  identityRef:
    name: cloud-config
    cloudName: openstack
  managedSubnets:
    - cidr: 10.6.0.0/24
  disableExternalNetwork: true
  disableAPIServerFloatingIP: true
  apiServerFixedIP: 10.6.0.10
  apiServerLoadBalancer:
    enabled: true
    network:
      filter: {name: frontend}
    subnets:
      - filter: {name: frontend-v4}
