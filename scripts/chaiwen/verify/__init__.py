"""Holding a finished library against its book, whoever wrote or edited the files. No page is written here."""
