"""Keeps heavy work from slowing the editor."""

import ctypes
import os
import sys

_NICENESS = 10
_M_ARENA_MAX = -8
_BELOW_NORMAL_PRIORITY_CLASS = 0x4000


def give_way() -> None:
    """Lower this process's priority for good."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(max(0, _NICENESS - os.nice(0)))


def share_one_heap() -> None:
    """glibc keeps freed memory apart for each thread, which cost a busy server 25 MB."""
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "mallopt"):
        library.mallopt(_M_ARENA_MAX, 1)
