"""A real Ray cluster of two nodes on loopback, each with one core and one declared GPU. It lasts until input ends."""

import sys

from ray.cluster_utils import Cluster

from kspeech.workers.cluster import kept_to_this_machine

if __name__ == "__main__":
    with kept_to_this_machine():
        cluster = Cluster()
        for _ in range(2):
            cluster.add_node(num_cpus=1, num_gpus=1, object_store_memory=2**27)
    print(cluster.address, flush=True)
    sys.stdin.read()
    cluster.shutdown()
