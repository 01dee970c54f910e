"""The cheapest good guess in a directed network: that an arc will be returned."""

from scipy import sparse

from linkbench.graph.network import Network
from linkbench.methods.contract import method
from linkbench.methods.models import Model, SparseModel
from linkbench.numerics.rounding import significant_digits


@method(
    "reciprocity",
    "The reverse arc, by how often its ends return arcs",
    undirected=False,
    seconds_per_link=5e-7,
)
def reciprocity(network: Network) -> Model:
    """A[y,x] · (r(x) + 1) / (k_in(x) + 2) · (r(y) + 1) / (k_out(y) + 2), without weights.

    r counts a node's neighbours that it is linked to both ways. So the fractions are the share of
    the arcs into x that x returns, and of the arcs from y that are returned, by Laplace's rule.
    """
    a = network.adjacency.sign()
    mutual = a.multiply(a.T).sum(axis=1)
    returns, is_returned = ((mutual + 1) / (a.sum(axis=axis) + 2) for axis in (0, 1))
    y, x = network.links.T
    scores = significant_digits(returns[x] * is_returned[y])
    return SparseModel(network, (sparse.csr_array((scores, (x, y)), a.shape),))
