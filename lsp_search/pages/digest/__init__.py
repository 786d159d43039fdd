"""Chooses what a summary says. Only the worker process imports this."""
