"""The product-only sweep against the same sweep through the GPU's own eigensolver."""

from collections.abc import Iterator

import linkbench
from benchmarks.measuring import Row, ratio, timed
from linkbench.methods.spectral import LAMBDAS, directed_perturbation
from linkbench.methods.task import Task
from linkbench.numerics import device_named, rpca


def against_eigh(network: str = "yeast") -> Iterator[Row]:
    try:
        gpu = device_named("cuda")
    except linkbench.LinkbenchError as error:
        print(f"GPU: not measured. {error}")
        return

    class ByEigh(type(gpu)):
        def shrink(self, batch, symmetric, rough):
            return super().shrink(batch, symmetric, rough=False)

    matrix = directed_perturbation(Task(linkbench.load(network), device=gpu))

    def sweep(device) -> None:
        for _ in rpca.low_rank_parts(matrix, LAMBDAS, rpca.ROUGH, device):
            pass

    ours, _ = timed(sweep, gpu, repeats=2)
    theirs, _ = timed(sweep, ByEigh(gpu.name, gpu.memory))
    yield ratio(f"GPU sweep of {network}, against the GPU's eigh", theirs, ours, 12)
