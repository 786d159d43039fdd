"""Turns the sources of a manual into pages of Markdown, with their sections and links."""
