"""Measurements on the corpus's dev sets. Run a module with `python -m benchmarks.NAME`."""

import os

# Every figure is for one core, inkread's and its peers' alike.
for _name in (
    "OMP_NUM_THREADS",
    "OMP_THREAD_LIMIT",
    "OPENBLAS_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
):
    os.environ[_name] = "1"
