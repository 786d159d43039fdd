"""Extractive summaries: which parts of the pages count, and which statements in them."""
