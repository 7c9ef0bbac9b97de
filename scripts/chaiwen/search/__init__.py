"""Finding passages and plot points in a library, and checking the citations of an answer."""
