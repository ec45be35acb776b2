"""Ways to run the commands, beside the `command` fixture."""

import ctypes
import os
import stat
from unittest import mock

from click.testing import CliRunner

from inkread.batch import jobs
from inkread.cli.group import inkread
from inkread.errors import InkreadError

_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH = 24, 1, 2


def call(*arguments, given=None):
    """A command's exit code, output and messages. It runs in this process, which is quick."""
    arguments = [str(argument) for argument in arguments]
    arguments += ["-j1"] if arguments[0] in ("read", "find") else []
    with mock.patch.object(jobs, "_recognizers", {}):  # as in a new process
        result = CliRunner().invoke(inkread, arguments, given, standalone_mode=False)
    if isinstance(result.exception, InkreadError) or hasattr(result.exception, "exit_code"):
        code = getattr(result.exception, "exit_code", 1)
        return code, result.stdout, f"{result.stderr}{result.exception}"
    if result.exception:
        raise result.exception
    return result.return_value or 0, result.stdout, result.stderr


def heed_permissions():
    """As `preexec_fn`: the new process is bound by files' permissions, even if it is root's."""
    for capability in (_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH) if os.geteuid() == 0 else ():
        assert ctypes.CDLL(None).prctl(_PR_CAPBSET_DROP, capability, 0, 0, 0) == 0


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def rewrite_unnoticed(path, data):
    """Change a file and keep its size and time."""
    before = path.stat()
    path.write_bytes(data.ljust(before.st_size))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
