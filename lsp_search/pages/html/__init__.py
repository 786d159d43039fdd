"""From HTML to the Markdown of its main content. Only the worker process imports this."""
