"""The networks. `graph`, `structure` and `checkpoint` need no torch, so proving starts quickly."""
