"""python -m benchmarks [SUITE...]: print each measurement beside its target."""

import sys

from threadpoolctl import threadpool_limits

from benchmarks import (
    accuracy,
    baselines,
    commands,
    dependency,
    gpu,
    indices,
    loading,
    queries,
    scaling,
    stack,
    sweep,
)

SUITES = {
    "sweep": sweep.small,
    "sweep-large": sweep.large,
    "accuracy": accuracy.promise,
    "race": accuracy.race,
    "tables": sweep.tables,
    "queries": queries.costs,
    "spurious": queries.spurious,
    "indices": indices.against_networkx,
    "baselines": baselines.against_peers,
    "dependency": dependency.against_plain,
    "workers": scaling.workers,
    "gpu": gpu.against_eigh,
    "commands": commands.growth,
    "many-networks": scaling.many_networks,
    "loading": loading.against_networkx,
    "memory": scaling.memory,
    **stack.SUITES,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SUITES):
        sys.exit(f"There is no suite {min(unknown)}. Choose from: {', '.join(SUITES)}.")
    threadpool_limits(1)
    missed = 0
    for name in sys.argv[1:] or SUITES:
        for row in SUITES[name]():
            print(row, flush=True)
            missed += not row.met
    sys.exit(f"{missed} missed." if missed else 0)
