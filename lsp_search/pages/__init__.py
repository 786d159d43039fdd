"""Fetching, extraction and summaries."""
