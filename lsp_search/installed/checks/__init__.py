"""Checks code from the web against the installed versions."""
