"""Buffers, manifests and environments become a Stack."""
