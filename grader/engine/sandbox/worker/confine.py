"""Linux only: what a worker gives up before it runs student code. None of it needs privileges."""

from __future__ import annotations

import ctypes
import errno
import glob
import os
import platform
import resource
import signal
import site
import struct
import sys
import sysconfig
from collections.abc import Iterator
from typing import Any

_libc = ctypes.CDLL(None, use_errno=True)
_SET_PDEATHSIG, _SET_SECCOMP, _SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS = 1, 22, 36, 38

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_FILE_RIGHTS_BY_ABI = {1: 13, 2: 14, 3: 15, 4: 15}
_LANDLOCK_PROTECTIONS = {"reads": 1, "writes": 3, "signals": 6}
_SYSTEM_PATHS = [
    # Not all of /usr: containers often keep their work in /usr/src.
    *(f"{prefix}/{part}" for prefix in ("/usr", "/usr/local") for part in ("bin", "lib", "lib64", "share")),
    *("/bin", "/lib", "/lib64", "/nix/store", "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime"),
    *("/etc/mime.types", "/dev/urandom", "/dev/zero", "/proc/self", "/proc/cpuinfo", "/proc/meminfo"),
    *("/sys/devices/system/cpu", "/sys/fs/cgroup"),
]

# System call numbers on (x86-64, AArch64). An error of 0 makes the call succeed and do nothing.
_ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_PRLIMIT = (302, 261)
_FILTERED_CALLS: dict[str, tuple[int, list[int], list[int]]] = {
    "sockets and io_uring": (errno.EACCES, [41, 53, 425], [198, 199, 425]),
    "keyrings": (errno.EACCES, [248, 249, 250], [217, 218, 219]),
    "leaving the process group": (0, [109, 112], [154, 157]),
    "slowing other processes": (0, [141, 142, 144, 203, 251, 314], [30, 118, 119, 122, 140, 274]),
    "file modes and owners": (0, [90, 91, 92, 93, 94, 260, 268, 452], [52, 53, 54, 55, 452]),
    "file times": (0, [132, 235, 261, 280], [88]),
    "setting attributes": (0, [188, 189, 190, 463, 469], [5, 6, 7, 463, 469]),
    "removing attributes": (0, [197, 198, 199, 466], [14, 15, 16, 466]),
}
_IOCTL = (16, 29)
_SETS_FILE_FLAGS = (0x40086602, 0x401C5820)  # FS_IOC_SETFLAGS and FS_IOC_FSSETXATTR, which chattr uses


def confine(setup: dict[str, Any]) -> list[str]:
    """Returns the protections that this kernel put in force."""
    _limit_resources(setup["memory_mb"], setup["file_mb"])
    _prctl(_SET_PDEATHSIG, signal.SIGKILL)
    _prctl(_SET_CHILD_SUBREAPER, 1)
    _prctl(_SET_NO_NEW_PRIVS, 1)
    abi = _restrict_files(setup["scratch"], setup["hidden"])
    _libc.capset(struct.pack("Ii", 0x20080522, 0), bytes(24))  # root in CI keeps no capabilities
    protections = [name for name, needed in _LANDLOCK_PROTECTIONS.items() if abi >= needed]
    return protections + (["network", "processes"] if _filter_system_calls() else [])


def _prctl(option: int, value: int, pointer: bytes | None = None) -> int:
    return _libc.prctl(option, ctypes.c_ulong(value), pointer, ctypes.c_ulong(0), ctypes.c_ulong(0))


def _limit_resources(memory_mb: float, file_mb: float) -> None:
    with open("/proc/self/statm") as statm:
        data_in_use = int(statm.read().split()[5]) * resource.getpagesize()
    # The judge watches resident memory. This stops one huge allocation between two of its looks.
    data = data_in_use + int((memory_mb + 256) * 2**20)
    limits = {resource.RLIMIT_DATA: data, resource.RLIMIT_FSIZE: int(file_mb * 2**20), resource.RLIMIT_CORE: 0}
    for kind, limit in limits.items():
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (limit, limit) if hard == resource.RLIM_INFINITY or hard > limit else (hard, hard))


def _restrict_files(scratch: str, hidden: list[str]) -> int:
    """Apply a Landlock ruleset, and return its ABI version: 0 where there is none."""
    abi = _libc.syscall(_CREATE_RULESET, None, ctypes.c_size_t(0), 1)
    if abi < 1:
        return 0
    everything = (1 << _FILE_RIGHTS_BY_ABI.get(abi, 16)) - 1
    tcp, signals_and_abstract_sockets = (3 if abi >= 4 else 0), (3 if abi >= 6 else 0)
    attributes = struct.pack("QQQ", everything, tcp, signals_and_abstract_sockets)
    ruleset = _libc.syscall(_CREATE_RULESET, attributes, ctypes.c_size_t(len(attributes)), 0)
    rules = [(scratch, everything), (os.devnull, _READ_FILE | _WRITE_FILE)]
    hidden = [os.path.realpath(path) for path in hidden]
    for root in {os.path.realpath(path) for path in [*_SYSTEM_PATHS, *_python_paths(hidden)]}:
        rules += _readable(root, hidden)
    for path, rights in rules:
        if os.path.exists(path):
            descriptor = os.open(path, os.O_PATH)
            _libc.syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, descriptor), 0)
            os.close(descriptor)
    applied = _libc.syscall(_RESTRICT_SELF, ruleset, 0) == 0
    os.close(ruleset)
    return abi if applied else 0


def _python_paths(hidden: list[str]) -> list[str]:
    prefixes = {sys.prefix, sys.base_prefix}
    installation = [os.path.join(prefix, part) for prefix in prefixes for part in ("lib", "lib64", "bin", "pyvenv.cfg")]
    packages = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    # A .pth file or PYTHONPATH may lead to another folder of installed packages, with the grader among them.
    packages += [entry for entry in sys.path if entry and glob.glob(os.path.join(glob.escape(entry), "*.dist-info"))]
    # An editable install puts the whole checkout on the path, and the model answer with it.
    others = [entry for entry in sys.path if entry and not _holds_any(os.path.realpath(entry), hidden)]
    # Some installers fill site-packages with links into a store.
    children = (child for folder in packages if os.path.isdir(folder) for child in os.scandir(folder))
    linked = [child.path for child in children if child.is_symlink() and _stays_clear(child, hidden)]
    return installation + packages + others + linked


def _holds_any(folder: str, paths: list[str]) -> bool:
    return any(path.startswith(folder.rstrip("/") + "/") for path in paths)


def _readable(path: str, hidden: list[str]) -> Iterator[tuple[str, int]]:
    """Landlock can only allow, so a folder that holds something hidden is allowed child by child."""
    if path in hidden:
        return
    if not os.path.isdir(path):
        yield path, _READ_FILE | _EXECUTE
    elif not _holds_any(path, hidden):
        yield path, _READ_FILE | _READ_DIR | _EXECUTE
    else:
        if path in map(os.path.realpath, sys.path):
            yield path, _READ_DIR
        for child in os.scandir(path):
            yield from _readable(os.path.realpath(child.path), hidden) if _stays_clear(child, hidden) else ()


def _stays_clear(child: os.DirEntry[str], hidden: list[str]) -> bool:
    """A link is followed only if it leads neither into something hidden nor above it."""
    if not child.is_symlink():
        return True
    target = os.path.realpath(child.path)
    return not _holds_any(target, hidden) and not any(_holds_any(path, [target]) for path in hidden)


def _filter_system_calls() -> bool:
    """Apply a seccomp filter for what Landlock leaves open."""
    if platform.machine() not in _ARCHITECTURES or sys.maxsize < 2**32:
        return False
    column, architecture = _ARCHITECTURES[platform.machine()]
    load, if_equal, if_at_least, give = 0x20, 0x15, 0x35, 0x06
    allow, fail = 0x7FFF0000, 0x00050000
    refuse = (give, 0, 0, fail | errno.EACCES)
    program = [(load, 0, 0, 4), (if_equal, 1, 0, architecture), refuse]
    program += [(load, 0, 0, 0), (if_at_least, 0, 1, 0x40000000), refuse]
    for error, *numbers in _FILTERED_CALLS.values():
        for number in numbers[column]:
            program += [(if_equal, 0, 1, number), (give, 0, 0, fail | error)]
    for request in _SETS_FILE_FLAGS:
        program += [(if_equal, 0, 3, _IOCTL[column]), (load, 0, 0, 24), (if_equal, 0, 1, request), refuse]
        program += [(load, 0, 0, 0)]
    # prlimit is allowed on process 0, the caller, alone.
    program += [(if_equal, 0, 3, _PRLIMIT[column]), (load, 0, 0, 16), (if_equal, 1, 0, 0), refuse, (give, 0, 0, allow)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *instruction) for instruction in program))
    return _prctl(_SET_SECCOMP, 2, struct.pack("HP", len(program), ctypes.addressof(code))) == 0
