"""Merging, scoring and credibility."""
