"""Reads JavaScript and TypeScript packages."""
