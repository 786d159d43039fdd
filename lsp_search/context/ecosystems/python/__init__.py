"""Python projects: pyproject, requirements, uv, Poetry, PDM, Pipenv and conda."""
