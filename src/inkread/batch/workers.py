"""Run the jobs of many files, here or on a Dask cluster."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from inkread.batch.jobs import Settings, convert
from inkread.errors import InkreadError, needs_extra
from inkread.formats.source import Source

Result = tuple[Path, bytes | InkreadError]
_Work = Callable[[Source], bytes | InkreadError]

_MOST_WORKERS_ON_WINDOWS = 61


def run(
    files: Sequence[Path], settings: Settings, jobs: int | None = None, cluster: str | None = None
) -> Iterator[Result]:
    """Each file with its output or its error, as they finish."""
    if cluster and files:
        return _on_cluster(files, settings.portable(), cluster)
    work = partial(convert, settings=settings)
    if (count := _worker_count(files, settings, jobs)) < 2:
        return ((file, work(Source(str(file), file))) for file in files)
    return _in_processes(files, work, count)


def retry(files: Sequence[Path], settings: Settings, jobs: int | None = None) -> Iterator[Result]:
    """As `run`, for files that failed before: never in this process, which one of them may end."""
    work = partial(convert, settings=settings, doubtful=True)
    return _in_processes(files, work, _worker_count(files, settings, jobs)) if files else iter(())


def _worker_count(files: Sequence[Path], settings: Settings, jobs: int | None) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # Each worker would load its own copy of the large models.
    usual = 1 if settings.recognizer.get("effort") == "best" else cores or 1
    count = min(jobs or usual, len(files))
    return min(count, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else count


class _Pool(ProcessPoolExecutor):
    def submit(self, *arguments: Any, **options: Any) -> Future[Any]:
        """Workers start here. They inherit the blocking of Ctrl-C, until they can ignore it."""
        if not hasattr(signal, "pthread_sigmask"):
            return super().submit(*arguments, **options)
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return super().submit(*arguments, **options)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def process_pool(count: int) -> ProcessPoolExecutor:
    return _Pool(count, multiprocessing.get_context("spawn"), _start_worker)


def _start_worker() -> None:
    """Ctrl-C is for the parent, and a worker must not outlive a parent that was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _in_processes(files: Sequence[Path], work: _Work, count: int) -> Iterator[Result]:
    waiting = iter(files)
    lost: list[Path] = []
    running: dict[Future[bytes | InkreadError], Path] = {}
    pool = process_pool(count)
    others = set(multiprocessing.active_children())
    try:
        while not lost:
            for file in islice(waiting, 2 * count - len(running)):
                try:
                    running[pool.submit(work, Source(str(file), file))] = file
                except BrokenProcessPool:
                    lost.append(file)
            if not running:
                break
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                if future.exception():
                    lost.append(running.pop(future))
                else:
                    yield running.pop(future), future.result()
    finally:
        for worker in set(multiprocessing.active_children()) - others if running else ():
            worker.terminate()
        pool.shutdown(cancel_futures=True)

    # A worker died, perhaps for want of memory. Alone, only the file to blame fails again.
    if lost and len(files) == 1:
        yield files[0], InkreadError(f"{files[0]}: the process that was reading it died")
    elif lost:
        for file in (*lost, *running.values()):
            yield from _in_processes([file], work, 1)
        yield from _in_processes(list(waiting), work, count)


def _on_cluster(files: Sequence[Path], settings: Settings, address: str) -> Iterator[Result]:
    """Files travel with their jobs, so workers need inkread but no shared disk."""
    with needs_extra("cluster", "--cluster"):
        import distributed

    try:
        client = distributed.Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InkreadError(f"{address}: no Dask scheduler answers there ({error})") from error
    with client:
        finished = distributed.as_completed()
        running: dict[object, Path] = {}

        def next_result() -> Result:
            file = running.pop(future := next(finished))
            try:
                return file, future.result()
            except Exception as error:  # whatever ended the job on the other machine
                return file, InkreadError(f"{file}: the cluster could not read it: {error!r}")

        for file in files:
            source = Source(str(file), file)
            try:
                with source.blamed():
                    job = partial(convert, Source(source.name, source.read()), settings)
            except InkreadError as error:
                yield file, error
                continue
            running[future := client.submit(job, key=f"inkread-{uuid.uuid4().hex}")] = file
            finished.add(future)
            while len(running) > 2 * max(sum(client.nthreads().values()), 1):
                yield next_result()
        while running:
            yield next_result()
