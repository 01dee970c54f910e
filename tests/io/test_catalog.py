import hashlib
import os
import stat
import threading
from collections import Counter
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import networkx as nx
import pytest

from linkbench import LinkbenchError, load
from linkbench.io import catalog
from linkbench.io.collection import load_collection
from tests import plain

TRIANGLE = b"1 2\n2 3\n3 1\n4 4\n"


class Handler(SimpleHTTPRequestHandler):
    """Serves files, after the faults listed in `faults`: a status, or 0 to hang up."""

    faults = ()

    def do_GET(self):
        if not self.faults:
            super().do_GET()
        elif status := self.faults.pop():
            self.send_error(status)


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A catalogue of one good download and two absent ones, on a server on loopback."""
    (folder := tmp_path / "server").mkdir()
    (folder / "a.txt").write_bytes(TRIANGLE)
    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    sha = hashlib.sha256(TRIANGLE).hexdigest()
    entries = {
        name: catalog.Entry(
            name,
            name,
            False,
            3,
            3,
            f"{name}.txt",
            "",
            "",
            "",
            f"http://127.0.0.1:{server.server_port}/{name}.txt",
            sha,
        )
        for name in "abc"
    }
    monkeypatch.setattr(catalog, "entries", lambda: entries)
    monkeypatch.setattr(catalog, "_WAITS", (0, 0, 0))
    monkeypatch.delenv("LINKBENCH_MIRROR", raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    yield folder
    server.shutdown()
    server.server_close()


def test_a_download_is_cached_and_a_truncated_copy_is_fetched_again(served, tmp_path):
    assert load("a").m == 3
    (tmp_path / "cache/a.txt").write_bytes(TRIANGLE[:4])
    assert load("a").m == 3
    (served / "a.txt").unlink()
    assert load("a").m == 3


def test_a_download_with_other_bytes_is_refused(served, tmp_path):
    (served / "a.txt").write_bytes(b"1 2\n")
    with pytest.raises(LinkbenchError, match="checksum"):
        load("a")
    assert not (tmp_path / "cache/a.txt").exists()


def test_all_missing_files_are_named_before_any_work(served, cli, tmp_path):
    error = cli("run", "quick", "--networks", "a,b,c", "--out", "out", status=1).stderr
    assert all(word in error for word in ("b.txt", "c.txt", "LINKBENCH_MIRROR"))
    assert not (tmp_path / "out").exists()


def test_the_mirror_comes_first_and_is_checked(served, tmp_path, monkeypatch):
    monkeypatch.setenv("LINKBENCH_MIRROR", str(tmp_path))
    (tmp_path / "b.txt").write_bytes(TRIANGLE)
    assert load("b").n == 3
    (tmp_path / "b.txt").write_bytes(b"1 2\n")
    with pytest.raises(LinkbenchError, match="SHA-256"):
        load("b")


def test_every_load_checks_the_counts(served):
    catalog.entries()["a"] = replace(catalog.entries()["a"], links=4)
    with pytest.raises(LinkbenchError, match="not the catalogue's 3 and 4"):
        load("a")


def test_the_catalogue_is_the_papers():
    kinds = [entry.directed for entry in catalog.entries().values() if entry.in_paper]
    assert (kinds.count(False), kinds.count(True)) == (19, 17)
    assert nx.is_isomorphic(plain.as_networkx(load("karate")), nx.karate_club_graph())
    assert nx.is_directed_acyclic_graph(plain.as_networkx(load("polbooks")))


@pytest.mark.parametrize("name", catalog.entries())
def test_every_network_loads(name, request):
    entry = catalog.entry(name)
    if entry.url:
        request.getfixturevalue("mirror")
    network = load(name)
    assert (network.n, network.m, network.directed) == (entry.nodes, entry.links, entry.directed)


def test_a_busy_server_is_asked_again(served, monkeypatch):
    monkeypatch.setattr(Handler, "faults", [503, 0, 429])
    assert load("a").m == 3


def test_a_file_that_keeps_failing_does_not_stop_the_others(served, monkeypatch, tmp_path):
    monkeypatch.setattr(Handler, "faults", [503] * 4)
    with pytest.raises(LinkbenchError, match=r"(?s)b.txt could not.*503.*c.txt could not.*404"):
        catalog.fetch(map(catalog.entry, "bca"))
    assert (tmp_path / "cache/a.txt").read_bytes() == TRIANGLE


def test_a_host_that_cannot_be_reached_is_tried_once(served, monkeypatch):
    import pooch
    import requests

    calls = []

    def offline(url, *_):
        calls.append(url)
        raise requests.ConnectionError("no route")

    monkeypatch.setattr(pooch, "retrieve", offline)
    with pytest.raises(LinkbenchError, match=r"(?s)no route.*a.txt.*b.txt.*c.txt"):
        catalog.fetch(catalog.entries().values())
    assert len(calls) == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows has no umask")
def test_a_cached_file_follows_the_umask(served, tmp_path):
    before = os.umask(0o027)
    try:
        load("a")
    finally:
        os.umask(before)
    assert stat.S_IMODE((tmp_path / "cache/a.txt").stat().st_mode) == 0o640


def test_ns_keeps_its_nodes_without_links(mirror):
    assert (load("ns").adjacency.sum(axis=0) == 0).sum() == 128


def test_the_collection_has_the_published_domains_and_sizes(mirror, cli):
    members = load_collection("icon550")
    domains = Counter(member.domain for member in members)
    assert (len(domains), domains["Biological"], domains["Informational"]) == (6, 179, 18)
    dolphins = next(member for member in members if member.name.endswith("Dolphins"))
    assert (dolphins.domain, dolphins.network.n, dolphins.network.m) == ("Social", 62, 159)
    assert len({member.name for member in members}) == catalog.collection("icon550").networks
    assert "550 networks" in cli("datasets").stdout
    assert "icon550.zip" in cli("datasets", "fetch", "icon550").stdout
