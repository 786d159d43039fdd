"""The `guides` source: the manuals and changelogs of the project's packages and language."""
