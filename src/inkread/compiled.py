"""How inner loops are compiled."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import numpy as np
from numba import njit

# In compiled code this widens an unsigned word, or keeps a constant from getting a type, and so a
# compilation, of its own. To a type checker the result is an ordinary integer.
if TYPE_CHECKING:
    whole = int
else:
    whole = np.int64

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def compiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Compile a function with Numba on first use, and keep the machine code on disk.

    The function cannot make arrays: its caller passes them in. In return Numba counts no
    references, which would otherwise be most of the work in small functions of many arrays.
    """
    jit: Any = njit  # its stubs know only some of its options
    return jit(cache=True, nogil=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)(
        function
    )
