"""Planners: ways to choose among the calculus's moves."""
