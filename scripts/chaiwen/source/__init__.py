"""Bytes to chapters to paragraphs."""
