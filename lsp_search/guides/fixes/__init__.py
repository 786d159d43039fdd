"""From an error to the passage of a manual or changelog that fixes it."""
