"""What every part shares. It imports no other part."""
