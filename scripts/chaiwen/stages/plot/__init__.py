"""Stage 3 without the cast: from a window's units up to the views of the whole plot."""
