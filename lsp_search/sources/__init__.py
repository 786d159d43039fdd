"""Web search services, one file each, and the fan-out that asks them."""
