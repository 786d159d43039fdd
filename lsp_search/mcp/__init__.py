"""The edge for coding agents: the Model Context Protocol on standard input and output."""
