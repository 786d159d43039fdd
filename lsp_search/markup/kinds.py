"""The forms in which docs are written."""

from typing import Literal

Markup = Literal["docstring", "rst", "markdown", "jsdoc", "rustdoc", "godoc"]
