"""How inner loops are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import numpy as np
from numba import njit
from numba.core.caching import FunctionCache

# In compiled code this widens an unsigned word, or keeps a constant from getting a type, and so a
# compilation, of its own. To a type checker the result is an ordinary integer.
if TYPE_CHECKING:
    whole = int
else:
    whole = np.int64

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class _Cache(FunctionCache):
    """Numba's disk cache, for which a full disk is no error."""

    def save_overload(self, sig: object, data: object) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


def compiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Compile a function with Numba on first use, and keep the machine code on disk if it can.

    The function cannot make arrays: its caller passes them in. In return Numba counts no
    references, which would otherwise be most of the work in small functions of many arrays.
    """
    jit: Any = njit  # its stubs know only some of its options
    loop = jit(nogil=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)(function)
    # With no folder to write in, each process compiles for itself. The shared temporary folder is
    # no way out, since Numba runs what it finds in its cache.
    with suppress(RuntimeError):
        loop._cache = _Cache(function)
    return loop
