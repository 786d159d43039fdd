"""Maven and Gradle projects."""
