"""Builds the VS Code extension and the pictures of both editors."""
