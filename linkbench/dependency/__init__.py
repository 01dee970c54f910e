"""Dependency networks (Kenett et al. 2010): which nodes' relations depend on which others.

`activity` and `structure` give the matrix D, `arcs` filters it, and `influence` ranks its nodes.
`significance` tests both against noise. `rolling_influence` follows the nodes through time, and
`subject_influence` and `compare_conditions` across subjects.

>>> d = activity("fmri")
>>> len(arcs(d, "mst"))
27
"""

from linkbench.dependency.bootstrap import reliability
from linkbench.dependency.export import graphml
from linkbench.dependency.filters import arcs
from linkbench.dependency.matrices import activity, structure
from linkbench.dependency.plots import plot, plot_conditions, plot_windows
from linkbench.dependency.ranks import group_influence, influence, leaders
from linkbench.dependency.subjects import compare_conditions, subject_influence
from linkbench.dependency.surrogates import significance
from linkbench.dependency.tables import observations
from linkbench.dependency.windows import rolling_influence

__all__ = [
    "activity",
    "arcs",
    "compare_conditions",
    "graphml",
    "group_influence",
    "influence",
    "leaders",
    "observations",
    "plot",
    "plot_conditions",
    "plot_windows",
    "reliability",
    "rolling_influence",
    "significance",
    "structure",
    "subject_influence",
]
