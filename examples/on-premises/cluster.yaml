apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: lab
spec:
  clusterNetwork:
    pods:
      cidrBlocks: [10.244.0.0/16]
  infrastructureRef:
    apiGroup: infrastructure.cluster.x-k8s.io
    kind: ProxmoxCluster
    name: lab
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
kind: ProxmoxCluster
metadata:
  name: lab
spec:
  controlPlaneEndpoint: {host: 192.168.40.9, port: 6443}
  ipv4Config:
    addresses: [192.168.40.10-192.168.40.19]
    prefix: 24
    gateway: 192.168.40.1
  dnsServers: [192.168.40.1]
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: lab-workers
spec:
  clusterName: lab
  replicas: 10
  template:
    spec:
      clusterName: lab
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: ProxmoxMachineTemplate
        name: lab-workers
---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
kind: ProxmoxMachineTemplate
metadata:
  name: lab-workers
spec:
  template:
    spec:
      sourceNode: pve1
      templateID: 9000
---
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: ingress
spec:
  addresses: [192.168.40.16/28]
---
apiVersion: metallb.io/v1beta1
kind: L2Advertisement
metadata:
  name: ingress
spec:
  ipAddressPools: [ingress]
