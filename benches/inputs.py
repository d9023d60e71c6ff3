"""Inputs that are large in one dimension each."""

import ipaddress
import json
import random


def azure_cluster(name: str, subnets: int, apart: bool) -> str:
    head = f"""\
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureCluster
metadata:
  name: {name}
spec:
  location: westeurope
  networkSpec:
    subnets:
      - {{name: control, role: control-plane, cidrBlocks: [10.255.0.0/24]}}
"""
    positions = (at if apart else 0 for at in range(subnets))
    return head + "".join(
        f"      - {{name: nodes-{number}, role: node, cidrBlocks: [10.{at // 256}.{at % 256}.0/24]}}\n"
        for number, at in enumerate(positions)
    )


def twins(clusters: int) -> str:
    return "---\n".join(azure_cluster(f"twin-{at}", 1, apart=True) for at in range(clusters))


def taken_ranges(within: str, count: int) -> str:
    """A configuration that reserves small blocks all over a range."""
    space = ipaddress.ip_network(within)
    prefix = 28 if space.version == 4 else 64
    block_size = 2 ** (space.max_prefixlen - prefix)
    positions = random.Random(1).sample(range(2 ** (prefix - space.prefixlen)), count)
    blocks = [f"{space[at * block_size]}/{prefix}" for at in positions]
    return f"[[reservedRanges]]\nname = 'taken'\ncidrs = {json.dumps(blocks)}\n"
