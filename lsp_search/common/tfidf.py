"""scikit-learn's TF-IDF. Only a Worker imports this."""

import sys
from importlib import import_module
from types import ModuleType


class _Deferred(ModuleType):
    """Stands in for a module until something in it is used. `LazyLoader` would load it at `import`."""

    def __getattr__(self, name: str) -> object:
        if name == "__file__":  # `inspect` asks every module
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


# scikit-learn imports this and TF-IDF never uses it. It is a third of the time and memory of loading.
sys.modules.setdefault("scipy.stats", _Deferred("scipy.stats"))

from sklearn.feature_extraction.text import TfidfVectorizer  # noqa: E402

__all__ = ["TfidfVectorizer"]
