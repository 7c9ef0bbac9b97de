"""One book's folder on disk."""
