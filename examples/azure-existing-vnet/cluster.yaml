apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata:
  name: shop
spec:
  location: westeurope
  resourceGroup: shop
  networkSpec:
    # The network team made this vnet and both subnets.
    vnet:
      name: spoke
      resourceGroup: networks
      cidrBlocks: [10.40.0.0/20]
    subnets:
      - name: shop-control-plane
        role: control-plane
      - name: shop-wokrers
        role: node
        cidrBlocks: [10.40.4.0/22]
