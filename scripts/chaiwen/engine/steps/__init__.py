"""The steps of the job graph: each asks its jobs, and publishes its stage's files."""
