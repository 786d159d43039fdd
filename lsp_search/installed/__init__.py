"""The index of installed packages' docs."""
