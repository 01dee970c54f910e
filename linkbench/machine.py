"""How much memory this process may still take."""

from pathlib import Path

import psutil

from linkbench.errors import LinkbenchError

_CGROUP = Path("/sys/fs/cgroup")


def free_memory() -> int:
    """Bytes available: the least of what the machine, a container and `ulimit -v` allow."""
    process = psutil.Process()
    limits = [psutil.virtual_memory().available]
    container = _CGROUP / "memory.max"
    if container.exists() and (cap := container.read_text().strip()).isdigit():
        limits.append(int(cap) - process.memory_info().rss)
    if hasattr(psutil, "RLIMIT_AS"):
        cap = process.rlimit(psutil.RLIMIT_AS)[0]
        if cap != psutil.RLIM_INFINITY:
            limits.append(cap - process.memory_info().vms)
    return min(limits)


def require_memory(needed: float, job: str, cure: str) -> None:
    """Refuse a job at once if it would run out of memory."""
    if needed > (free := free_memory()):
        raise LinkbenchError(
            f"{job} needs about {needed / 1e9:.1f} GB and {max(free, 0) / 1e9:.1f} GB is free. "
            f"{cure}"
        )
