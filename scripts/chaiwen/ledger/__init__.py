"""The facts of the author's own book: commits, which are the only truth, and what is projected from them."""
