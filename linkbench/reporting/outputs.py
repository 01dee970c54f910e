"""Writing a results folder's tables and figures, and never over a file of the user's.

A manifest in the folder's .work has the hash of each file written. Where there is none, as in a
folder from a clone or from release 0.2, a file counts as linkbench's if it lies beside records and
begins as linkbench's files of that name do.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from linkbench.evaluation.metrics import METRICS, METRICS_AT_K, NODE_RECALL
from linkbench.reporting import records
from linkbench.support.errors import LinkbenchError, some
from linkbench.support.files import write_whole

WORK = ".work"
FRACTIONS = "probe-*"  # the folders of a run with several probe fractions
_METRIC = rf"({'|'.join(METRICS)}|({'|'.join([*METRICS_AT_K, NODE_RECALL])})@\d+)"
_TABLES = r"groups|settings|wins|fractions|win-rates|published(-\d+)?"
# The names that linkbench writes, each with how such a file begins. First those of `report` alone.
_REPORTED = {
    rf"{_METRIC}-wins\.csv": rb"method,other,wins,ties,losses,untested\r?\n",
    rf"{_METRIC}-groups\.csv": rb"group,subset,networks,graphs,method,mean,rank,win_rate\b",
    rf"{_METRIC}-fractions\.csv": rb"subset,graphs,probe_fraction,method,mean\r?\n",
    rf"(report|networks|times|{_METRIC}(-({_TABLES}))?)\.tex": rb"% Needs \\usepackage\{booktabs",
    r"report\.html": rb"<!doctype html>(.|\n){,200}<title>Link prediction on ",
    rf"figures/(published|{_METRIC}-.*)\.(png|pdf)": rb"(?s).*Matplotlib",
}
_SIGNATURES = _REPORTED | {
    r"summary\.csv": rb"network,method,metric,mean,stderr,splits,lambda\b",
    r"times\.csv": rb"network,method,seconds\r?\n",
    r"networks\.csv": rb"network,directed\b",
    r"networks\.md": rb"\| Network +\| Directed ",
    rf"{_METRIC}\.csv": rb"network(,[^\n]*)?\r?\n",
    rf"{_METRIC}\.md": rb"## [^\n]*\s+\| Network ",
}


def work_folder(folder: Path) -> Path:
    """The hidden folder for a results folder's cache and manifest, which Git ignores."""
    if not (folder / WORK / ".gitignore").exists():
        write_whole(folder / WORK / ".gitignore", "*\n")
    return folder / WORK


class Outputs:
    """The files that linkbench derives from a folder's records, by their names in the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._manifest = folder, folder / WORK / "files.json"
        self._state = state = self._records_hash()
        with suppress(OSError, ValueError, KeyError, TypeError):
            manifest = json.loads(self._manifest.read_bytes())
            if manifest["records"] == state:  # else something else, such as Git, has been at work
                self._hashes = dict(manifest["files"])
                return
        self._hashes = self._recognised() if state else {}

    def check(self, names: Iterable[str]) -> None:
        """Refuse if any of these files is there and is not as linkbench wrote it."""
        paths = {name: self.folder / name for name in names}
        if foreign := [x for name, x in paths.items() if x.exists() and not self._is_ours(name)]:
            raise LinkbenchError(
                f"{some(foreign)} would be overwritten, and linkbench did not write "
                f"{'them as they are' if foreign[1:] else 'it as it is'}. Move or delete "
                f"{'them' if foreign[1:] else 'it'}, or use another folder."
            )

    def write(self, files: Mapping[str, str | bytes], remove_others: bool = False) -> list[str]:
        """Write the files, and return the names of those removed.

        `remove_others` removes every other file of linkbench's. A report is removed in any case
        once the records have changed.
        """
        self.check(files)
        self._manifest.unlink(missing_ok=True)  # after a crash, files are then known by their look
        for name, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            if not self._is_ours(name) or self._hashes[name] != _hash(data):
                write_whole(self.folder / name, data)
            self._hashes[name] = _hash(data)
        before, self._state = self._state, self._records_hash()
        others = [name for name in self._hashes if name not in files]
        if not remove_others:
            reported = [name for name in others if re.fullmatch("|".join(_REPORTED), name)]
            others = reported if before != self._state else []
        removed = list(filter(self._is_ours, others))
        for name in removed:
            (self.folder / name).unlink()
            del self._hashes[name]
        work_folder(self.folder)
        manifest = {"records": self._state, "files": self._hashes}
        write_whole(self._manifest, json.dumps(manifest))
        return removed

    def _is_ours(self, name: str) -> bool:
        path = self.folder / name
        return path.is_file() and self._hashes.get(name) == _hash(path.read_bytes())

    def _recognised(self) -> dict[str, str]:
        found, methods = {}, {x for one in records.read_records(self.folder) for x in one.methods}
        for path in filter(Path.is_file, [*self.folder.iterdir(), *self.folder.glob("figures/*")]):
            name = path.relative_to(self.folder).as_posix()
            for pattern, start in _SIGNATURES.items():
                if re.fullmatch(pattern, name) and re.match(start, data := path.read_bytes()):
                    header = data.partition(b"\n")[0].decode(errors="replace")
                    by_method = re.fullmatch(rf"{_METRIC}\.csv", name)
                    if not by_method or not methods or any(x in header for x in methods):
                        found[name] = _hash(data)
        return found

    def _records_hash(self) -> str:
        places = ("", f"{FRACTIONS}/", f"{FRACTIONS}/trial-*/")
        paths = [
            x for at in places for x in sorted(self.folder.glob(f"{at}{records.FOLDER}/*.json"))
        ]
        return _hash(b"".join(path.read_bytes() for path in paths)) if paths else ""


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
