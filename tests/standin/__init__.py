"""A stand-in for the model, and the real client pointed at it."""
