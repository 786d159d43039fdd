"""Derives the word lists in lsp_search/query/lists from public packages."""
