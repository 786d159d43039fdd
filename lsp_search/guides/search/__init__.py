"""Finds the sections of the manuals that answer a question."""
