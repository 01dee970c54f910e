"""Which files a plug-in has read, so that its cached work can be dropped when one changes.

A source is a text that holds a file's size, its time of modification and its path.
"""

import os
import site
import sys
import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

UNKNOWN = "unknown"  # stands for whatever another program, a server or compiled code has read
_BEYOND_SIGHT = {
    *("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.fork", "os.spawn"),
    *("socket.connect", "sqlite3.connect"),
}
# These open files without Python's knowledge.
_COMPILED_READERS = ("h5py", "tables", "netCDF4", "pyarrow.parquet", "polars", "duckdb", "rpy2")


def fingerprint(path: str) -> str:
    with suppress(OSError):
        status = Path(path).stat()
        return f"{status.st_size}:{status.st_mtime_ns} {path}"
    return f"missing {path}"


def paths(sources: Iterable[str]) -> list[Path]:
    return [Path(source.partition(" ")[2]) for source in sources if source != UNKNOWN]


def changed(sources: Iterable[str], on_this_machine: bool = True) -> bool:
    """Whether a file is known to have changed. One that is missing may be another machine's."""
    now = {x: fingerprint(x.partition(" ")[2]) for x in sources if x != UNKNOWN}
    return any(
        new != old and (on_this_machine or "missing " not in new) for old, new in now.items()
    )


class Watcher:
    """Collects the sources of everything that this process runs from now on."""

    def __init__(self, own_folder: str) -> None:
        self._found: dict[str, str] = {}
        self._modules: set[str] = set()
        self._packages = (*site.getsitepackages(), site.getusersitepackages())
        system = (sysconfig.get_path("stdlib"), "/proc/", "/sys/", "/dev/")
        self._ignored = (
            own_folder,
            f"{Path(__file__).parents[2]}{os.sep}",
            *self._packages,
            *system,
        )
        sys.addaudithook(self._audit)

    def sources(self) -> set[str]:
        """A library counts by its top module's file, which any new installation replaces."""
        new, self._modules = sys.modules.keys() - self._modules, set(sys.modules)
        for name in new:
            module = sys.modules[name]
            file = str(vars(module).get("__file__") or "") if hasattr(module, "__dict__") else ""
            if name in _COMPILED_READERS:
                self._found[UNKNOWN] = UNKNOWN
            elif ("." not in name and file.startswith(self._packages)) or (
                not file.startswith(self._ignored) and Path(file).is_absolute()
            ):
                self._add(file)
        return set(self._found.values())

    def _add(self, path: str) -> None:
        if path not in self._found:
            self._found[path] = fingerprint(path)

    def _audit(self, event: str, details: tuple[Any, ...]) -> None:
        if event in _BEYOND_SIGHT:
            self._found[UNKNOWN] = UNKNOWN
        elif event in ("open", "ctypes.dlopen") and isinstance(details[0], str | bytes | Path):
            path = os.path.abspath(os.fsdecode(details[0]))  # noqa: PTH100 (no look at the disk)
            written = event == "open" and details[2] & os.O_WRONLY
            if not written and not path.startswith(self._ignored) and not Path(path).is_dir():
                with suppress(ValueError):
                    path = source_from_cache(path)
                self._add(path)
