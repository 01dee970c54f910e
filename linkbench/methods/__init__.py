"""The link predictors. Importing a family's module declares its methods in `BUILT_IN`."""

from importlib import import_module

from linkbench.methods.contract import BUILT_IN

for _family in (
    "local",
    "spectral",
    "community",
    "linear",
    "reciprocity",
    "blocks",
    "factors",
    "embeddings",
    "stack",
):
    import_module(f"linkbench.methods.{_family}")

_PAPER = ["cn", "aa", "ra", "spm", "spm-directed", "lr", "mpd"]
TABLE_ORDER = list(dict.fromkeys([*_PAPER, *BUILT_IN]))
