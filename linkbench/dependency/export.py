"""Write a dependency network as GraphML."""

from os import PathLike

import pandas as pd

from linkbench.io.graphml_writer import write_graphml


def graphml(arcs: pd.DataFrame, nodes: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Write a GraphML file for Gephi or Cytoscape, with every column as an attribute.

    Args:
        arcs: What `arcs` returns.
        nodes: What `influence` returns.
        path: The file to write.

    >>> from linkbench.dependency import activity, arcs, influence
    >>> d = activity("fmri")
    >>> graphml(arcs(d), influence(d), "brain.graphml")  # doctest: +SKIP
    """
    write_graphml(nodes, arcs.drop(columns="type", errors="ignore"), True, path)
