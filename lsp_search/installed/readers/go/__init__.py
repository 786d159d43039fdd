"""Reads Go modules and the standard library."""
