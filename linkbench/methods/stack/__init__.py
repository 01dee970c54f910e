"""`stack`: learn what a missing link looks like, from links held out of the network itself.

`examples` holds the links out, `features` describes pairs, `learner` learns from the two, and
`fitting` puts them together. The settings are the same for every network.
"""

from collections.abc import Iterator, Sequence

from linkbench.methods.contract import Setting, grid_method
from linkbench.methods.models import Model
from linkbench.methods.task import Task


@grid_method(
    "stack",
    "A model learned from held-out links",
    bytes_per_link=500,  # of a large network. The examples of a middling one take up to 1 GB
    seconds_per_link=5e-5,
    calibrated=True,
    holds_links_out=True,
    multithreaded=True,
    version=2,
    libraries=("numba",),
)
def stack(task: Task, grid: Sequence[Setting]) -> Iterator[Model]:
    """Each pair's chance of being a link, if a tenth of the links are missing.

    Its logit is a logistic regression on the pair's features, corrected by boosted trees.
    """
    from linkbench.methods.stack.fitting import fitted  # which imports Numba

    yield fitted(task)
