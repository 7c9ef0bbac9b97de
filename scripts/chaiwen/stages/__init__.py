"""What each stage asks of a model, how the answer is checked, and the files made from it."""
