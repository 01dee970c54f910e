"""The members of a catalogue collection, which is a zip of MATLAB files."""

import io
import zipfile
from dataclasses import dataclass

from linkbench.graph.network import Network
from linkbench.io import catalog
from linkbench.io.cleaning import clean
from linkbench.io.formats.matrix import from_matrix
from linkbench.io.options import Reading
from linkbench.io.source import reading_from

_AS_PUBLISHED = Reading()


@dataclass(frozen=True)
class Member:
    """One network of a collection."""

    name: str
    domain: str  # such as 'Biological' or 'Social'
    network: Network


def load_collection(name: str, reading: Reading = _AS_PUBLISHED) -> list[Member]:
    """Read every network of a collection, downloading it if need be.

    Args:
        name: The collection's id, such as 'icon550'.
        reading: Options that apply to each network.

    Returns:
        The members, in their publisher's order.

    >>> load_collection("icon550")[38].domain  # doctest: +SKIP
    'Social'
    """
    from scipy.io import loadmat

    listed = catalog.collection(name)
    path = catalog.fetch([listed])[listed.id]
    members = []
    with reading_from(listed.id), zipfile.ZipFile(path) as archive:
        index = loadmat(io.BytesIO(archive.read("data/networks_info.mat")), simplify_cells=True)
        for title, domain in zip(index["networks"], index["domains"], strict=True):
            matrix = loadmat(io.BytesIO(archive.read(f"data/matrices/{title}.mat")))["x"]
            network = clean(from_matrix(matrix, reading, first=1), str(title), reading)
            members.append(Member(network.name, str(domain), network))
    return members
