"""The connection calculus: compiled rules, proofs, the checker and the environment."""
