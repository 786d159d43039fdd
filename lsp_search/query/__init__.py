"""Questions and errors become scrubbed, rewritten queries."""
