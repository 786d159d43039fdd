"""The use cases, which the language server and the command line share."""
