from tests.context.conftest import workspace

__all__ = ["workspace"]
