"""Path search: the connection method on ground copies of the clauses. See docs/architecture.md."""
