import pytest

from tests.editors.scene import Scene


@pytest.fixture
def scene(tmp_path, web):
    return Scene(tmp_path, web)
