export function azure({
  name = "fir",
  pods = "192.168.0.0/16",
  workers = "10.0.1.0/24",
  replicas = "50",
} = {}) {
  return `apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata: {name: ${name}}
spec:
  location: westeurope
  networkSpec:
    vnet:
      name: ${name}-vnet
      cidrBlocks: [10.0.0.0/8]
    subnets:
      - name: control
        role: control-plane
        cidrBlocks: [10.0.0.0/28]
      - name: workers
        role: node${workers && `\n        cidrBlocks: [${workers}]`}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: ${name}}
spec:
  clusterNetwork:
    pods: {cidrBlocks: [${pods}]}
    services: {cidrBlocks: [172.30.0.0/16]}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureCluster, name: ${name}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: ${name}}
spec:
  clusterName: ${name}
  replicas: ${replicas}
  template:
    spec:
      clusterName: ${name}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureMachineTemplate, name: ${name}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachineTemplate
metadata: {name: ${name}}
spec: {template: {spec: {vmSize: Standard_D2s_v5}}}
`;
}

export const CANARY = "c2VjcmV0LWNhbmFyeQ";

export const secret = `---
apiVersion: v1
kind: Secret
metadata: {name: cloud}
stringData:
  token: ${CANARY}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: KubeadmConfigTemplate
metadata: {name: fir}
spec:
  template:
    spec:
      files:
        - path: /etc/key
          content: ${CANARY} \${ONLY_IN_SECRET}
`;

/** A clusterctl placeholder. */
export const variable = (body: string) => `\${${body}}`;
