"""Reinforcement learning that knows no logic."""
