"""Finds and ranks the entries that answer a question."""
