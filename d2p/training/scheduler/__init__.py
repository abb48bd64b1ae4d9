"""Algorithm 6 for the scheduler: log the courses of searches, fit its world model, and dream."""
