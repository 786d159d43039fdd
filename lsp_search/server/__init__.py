"""The LSP edge: the only importer of pygls and lsprotocol."""
