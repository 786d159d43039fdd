"""Docs in each ecosystem's own markup, turned into Markdown."""
