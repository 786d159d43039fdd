"""Threads that are read through an API."""
