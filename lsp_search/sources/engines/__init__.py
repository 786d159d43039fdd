"""One module a source: `request` builds the search and `parse` reads its reply. Neither does any I/O."""
