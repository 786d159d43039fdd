"""Facts about public technologies and sites."""
