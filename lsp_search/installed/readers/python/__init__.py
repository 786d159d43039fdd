"""Reads Python packages from their files, without importing them."""
