"""One reader an ecosystem: a package's files in, entries out. Nothing is run."""
