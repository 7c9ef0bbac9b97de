"""Stage 2: a summary for each chapter."""
