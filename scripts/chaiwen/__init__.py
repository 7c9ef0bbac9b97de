"""Takes a Chinese web novel apart into a library in which every claim has an address."""
