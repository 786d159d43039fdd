"""The index on disk: one file, written once and never changed, for each version of a package."""
