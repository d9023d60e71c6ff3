apiVersion: apps/v1
kind: Deployment
metadata:
  name: cluster-autoscaler
  namespace: kube-system
spec:
  selector:
    matchLabels: {app: cluster-autoscaler}
  template:
    metadata:
      labels: {app: cluster-autoscaler}
    spec:
      containers:
        - name: cluster-autoscaler
          image: registry.k8s.io/autoscaling/cluster-autoscaler:v1.35.0
          command:
            - ./cluster-autoscaler
            - --cloud-provider=hetzner
            - --nodes=1:10:cpx32:fsn1:web
            - --nodes=0:20:cpx42:nbg1:batch
          env:
            - name: HCLOUD_NETWORK
              value: shop
            - name: HCLOUD_CLUSTER_CONFIG_FILE
              value: /etc/autoscaler/pools.json
          volumeMounts:
            - {name: pools, mountPath: /etc/autoscaler}
      volumes:
        - name: pools
          configMap: {name: autoscaler-pools}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: autoscaler-pools
  namespace: kube-system
data:
  pools.json: |
    {
      "imagesForArch": {"amd64": "ubuntu-24.04"},
      "nodeConfigs": {
        "web": {},
        "batch": {"subnetIPRange": "10.8.2.0/28"}
      }
    }
