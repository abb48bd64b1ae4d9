"""A two-node Ray cluster on loopback. It prints its address, loses a node on a line of input, and
ends with its input.
"""

import os
import sys
import time
from unittest.mock import patch

os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}

from ray._private.node import Node
from ray.cluster_utils import Cluster

# isort: split
import psutil  # Ray brings it along.

if __name__ == "__main__":
    cluster, settings = Cluster(enable_token_auth=False), {"num_cpus": 1, "node_ip_address": "127.0.0.1"}
    # Even with the dashboard and usage reports off, the API server would call outside addresses.
    with patch.object(Node, "start_api_server"):
        cluster.add_node(include_dashboard=False, no_monitor=True, **settings)
    second = cluster.add_node(**settings)
    print(cluster.address, flush=True)
    if sys.stdin.readline():
        workers = psutil.Process(second.all_processes["raylet"][0].process.pid).children
        deadline = time.monotonic() + 120
        while time.monotonic() < deadline and not any(
            "_run_job" in str(w.as_dict(["cmdline"])) for w in workers()
        ):
            time.sleep(0.01)
        for worker in workers():  # A real node takes its workers with it, in the middle of their jobs.
            worker.kill()
        cluster.remove_node(second, allow_graceful=False)
        print("lost", flush=True)
        sys.stdin.read()
    cluster.shutdown()
