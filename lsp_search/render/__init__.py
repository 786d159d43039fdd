"""Replies become Markdown documents and hover panels."""
