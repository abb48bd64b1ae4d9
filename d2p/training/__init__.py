"""Algorithm 6: the replay, planned queries, the two updates, and the run folder."""
