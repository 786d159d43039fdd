"""One reader an ecosystem: its manifests, lockfiles and installed packages become a Project."""
