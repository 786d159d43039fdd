"""Search the web and the installed docs for the stack in the open buffers."""

__version__ = "0.2.0"
