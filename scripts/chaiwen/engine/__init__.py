"""The job graph, its retries and its runners."""
