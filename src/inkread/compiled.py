"""How inner loops are compiled."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from numba import njit

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def compiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Compile a function with Numba on first use, and keep the machine code on disk.

    The function cannot make arrays: its caller passes them in. In return Numba counts no
    references, which would otherwise be most of the work in small functions of many arrays.
    """
    options = {"cache": True, "nogil": True, "error_model": "numpy", "_nrt": False}
    return njit(**options, no_cfunc_wrapper=True)(function)  # type: ignore[call-overload, no-any-return]
