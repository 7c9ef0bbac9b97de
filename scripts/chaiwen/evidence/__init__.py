"""Addresses and names: what ties a claim to the book."""
