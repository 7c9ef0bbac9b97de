"""An author's draft beside other books: its style, its pace, and where it comes too close."""
