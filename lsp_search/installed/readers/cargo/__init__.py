"""Reads Rust crates."""
