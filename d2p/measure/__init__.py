"""Measurements: evaluation on a set, the world model's report, and benchmarks."""
