"""The catalogue's networks and collections: bundled, copied from a mirror, or downloaded."""

import hashlib
import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import yaml

from linkbench.support.errors import LinkbenchError, suggestion
from linkbench.support.files import SHIPPED, write_whole

DATASETS = SHIPPED / "datasets"
_TIMEOUT = 20  # seconds without an answer
_WAITS = (0.5, 1, 2)  # seconds before each further attempt


@dataclass(frozen=True)
class Entry:
    """One network of datasets/catalog.yaml, which explains the fields."""

    id: str
    title: str
    directed: bool
    nodes: int
    links: int
    file: str
    licence: str
    citation: str
    publisher: str
    url: str | None = None
    sha256: str | None = None
    in_paper: bool = True
    edges_as_arcs: bool = False
    largest_component: bool = False
    unlinked_nodes: bool = False
    time_column: int | None = None
    note: str = ""


@dataclass(frozen=True)
class Collection:
    """Many networks in one download. `linkbench.io.collection` reads them."""

    id: str
    title: str
    networks: int
    file: str
    url: str
    sha256: str
    licence: str
    citation: str
    publisher: str
    note: str = ""


@cache
def entries() -> dict[str, Entry]:
    """The catalogue's networks by id, in the paper's order."""
    return {item["id"]: Entry(**item) for item in _items() if "networks" not in item}


def collections() -> dict[str, Collection]:
    """The catalogue's collections by id."""
    return {item["id"]: Collection(**item) for item in _items() if "networks" in item}


def entry(name: str) -> Entry:
    """The network with this id, in any letter case."""
    if name.lower() not in entries():
        cure = (
            "It is a collection." if name.lower() in collections() else suggestion(name, entries())
        )
        raise LinkbenchError(f"there is no network '{name}' in the catalogue. {cure}")
    return entries()[name.lower()]


def collection(name: str) -> Collection:
    """The collection with this id, in any letter case."""
    if name.lower() not in collections():
        cure = suggestion(name, collections())
        raise LinkbenchError(f"there is no collection '{name}' in the catalogue. {cure}")
    return collections()[name.lower()]


def local_file(entry: Entry | Collection) -> tuple[str, Path] | None:
    """Where the network's file already is ('bundled', 'mirror' or 'cache'), and its path."""
    if entry.url is None:
        return "bundled", DATASETS / entry.file
    for place, folder in (("mirror", os.environ.get("LINKBENCH_MIRROR")), ("cache", _cache())):
        if folder and (path := Path(folder, entry.file)).is_file():
            found = hashlib.sha256(path.read_bytes()).hexdigest()
            if found == entry.sha256:
                return place, path
            if place == "mirror":
                raise LinkbenchError(
                    f"{path} has the SHA-256 {found}, not {entry.sha256}. Replace it with "
                    f"{entry.url}, or remove it from LINKBENCH_MIRROR."
                )
    return None


def fetch(wanted: Iterable[Entry | Collection]) -> dict[str, Path]:
    """The file of each by its id, downloading what is absent. One error lists all that fail."""
    paths: dict[str, Path] = {}
    missing: dict[str, str] = {}  # the address of each file that failed
    reasons, silent_hosts = [], set()
    for entry in wanted:
        url, host = entry.url or "", urlsplit(entry.url or "").netloc
        if found := local_file(entry):
            paths[entry.id] = found[1]
        elif host in silent_hosts or entry.file in missing:
            missing[entry.file] = url
        else:
            try:
                paths[entry.id] = _download(entry)
            except (OSError, ValueError) as error:
                # Some errors of requests, such as a faulty proxy, are ValueErrors too.
                reason = str(error)[:200] if isinstance(error, OSError) else "its checksum is wrong"
                reasons.append(f"{entry.file} could not be downloaded: {reason}\n")
                missing[entry.file] = url
                if _is_unreachable(error):  # do not wait for its other files to fail too
                    silent_hosts.add(host)
    if missing:
        files = "".join(f"\n  {name}  {url}" for name, url in missing.items())
        raise LinkbenchError(
            f"{''.join(reasons[:3])}These files are missing:{files}\n"
            "Save them under these names in one folder, and set LINKBENCH_MIRROR to it."
        )
    return paths


@cache
def _items() -> list[dict[str, Any]]:
    return yaml.safe_load((DATASETS / "catalog.yaml").read_text(encoding="utf-8"))


def _cache() -> Path:
    if folder := os.environ.get("LINKBENCH_CACHE"):
        return Path(folder)
    import pooch

    return Path(pooch.os_cache("linkbench"))


def _download(entry: Entry | Collection) -> Path:
    """Download a file into the cache, trying again while the server is busy or breaks off."""
    import pooch

    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT)
    with TemporaryDirectory() as folder:
        for wait in (*_WAITS, None):
            try:
                found = pooch.retrieve(entry.url, entry.sha256, "file", folder, None, downloader)
                break
            except OSError as error:
                if wait is None or not _may_pass(error):
                    raise
                time.sleep(wait)
        # Written anew, since only its owner may read the temporary file that pooch makes.
        write_whole(path := _cache() / entry.file, Path(found).read_bytes())
    return path


def _may_pass(error: Exception) -> bool:
    """Whether the server was busy, or dropped a connection that it had accepted."""
    from requests import HTTPError
    from urllib3.exceptions import ProtocolError

    if isinstance(error, HTTPError) and error.response is not None:
        return error.response.status_code in (408, 429, 500, 502, 503, 504)
    return any(isinstance(cause, ProtocolError) for cause in error.args)


def _is_unreachable(error: Exception) -> bool:
    import requests

    return isinstance(error, requests.ConnectionError | requests.Timeout) and not _may_pass(error)
