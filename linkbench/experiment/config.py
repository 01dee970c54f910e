"""The config of a run."""

import glob
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    StrictInt,
    ValidationError,
    create_model,
    model_validator,
)

from linkbench.evaluation.metrics import metric_name
from linkbench.experiment.yaml_files import read_yaml
from linkbench.graph.network import Network
from linkbench.graph.splits import MAX_SPLITS, Splitter
from linkbench.io.collection import load_collection
from linkbench.io.loading import name_of
from linkbench.io.options import Reading
from linkbench.io.source import reading_from
from linkbench.methods.contract import Method
from linkbench.reporting.records import Settings
from linkbench.support.errors import LinkbenchError, suggestion
from linkbench.support.files import SHIPPED

ConfigLike = str | PathLike[str] | Mapping[str, Any]
Section = TypeVar("Section", bound=BaseModel)
Metric = Annotated[str, AfterValidator(metric_name)]
_lower = BeforeValidator(lambda word: word.lower() if isinstance(word, str) else word)
_listed = BeforeValidator(lambda items: [items] if isinstance(items, str) else items)


def _check_keys(given: Any, known: Any) -> Any:
    for key in given if isinstance(given, dict) else ():
        if key not in known:
            raise ValueError(f"unknown key '{key}'. {suggestion(str(key), known)}")
    return given


def _splitters(given: Any) -> list[Splitter]:
    """One for each probe fraction."""
    if not isinstance(given, dict):
        raise ValueError(
            f"should have keys and values, as in `splits: {{count: 10}}`, not {given!r}."
        )
    fractions = _check_keys(given, vars(Splitter())).get("probe_fraction", Splitter.probe_fraction)
    fractions = fractions if isinstance(fractions, list | tuple | np.ndarray) else [fractions]
    splitters = {Splitter(**given | {"probe_fraction": x}) for x in list(fractions) or [None]}
    return sorted(splitters, key=lambda splitter: splitter.probe_fraction)


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        return _check_keys(given, cls.model_fields)


_READING: dict[str, Any] = {
    x.name: (x.type, x.default) for x in fields(Reading) if x.name != "timed"
}
_ReadingKeys: Any = create_model("Reading", __base__=_Section, **_READING)


class NetworkEntry(_ReadingKeys):
    """Where a network comes from, how to read it, and any parts of its split that are given."""

    id: str | None = None
    file: str | None = None  # may be a pattern, such as webs/*.csv
    collection: str | None = None
    name: str | None = None
    group: str | None = None
    splits: Annotated[StrictInt, Field(ge=1, le=MAX_SPLITS)] | None = None  # at most this many
    probe: str | None = None
    negatives: str | None = None
    validation: str | None = None
    validation_negatives: str | None = None
    exclude: Annotated[list[str], _listed] = Field(default_factory=list)

    _member: Network | None = None  # set when a collection is expanded

    @model_validator(mode="before")
    @classmethod
    def _from_word(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        return {"file" if re.search(r"[./\\*]", given) else "id": given}

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if [self.id, self.file, self.collection].count(None) != 2:
            raise ValueError("give one of `id`, from the catalogue, `file` and `collection`.")
        return self

    def reading(self, **changes: Any) -> Reading:
        return Reading(**{key: getattr(self, key) for key in _READING} | changes)

    @property
    def member(self) -> Network | None:
        """The network, if this stands for one of a collection's."""
        return self._member

    @property
    def title(self) -> str:
        """What the tables call it."""
        return self.name or (self.id or "").lower() or name_of(Path(self.file or ""))


class Protocol(_Section):
    """How networks are split, and methods measured and tuned."""

    splits: Annotated[list[Splitter], PlainValidator(_splitters)] = [Splitter()]
    metrics: Annotated[list[Metric], _listed, Field(min_length=1)] = ["precision", "auc"]
    tuning: Annotated[Literal["validation", "probe"], _lower] = "validation"
    tuning_metric: Metric = "precision"
    fast: bool = False

    def validates(self, method: Method) -> bool:
        """Whether the method has settings to choose between, without the probe set."""
        return self.tuning == "validation" and len(method.grid) > 1

    def of(self, splitter: Splitter) -> Settings:
        """The settings of the records of one probe fraction."""
        return Settings(**vars(splitter), tuning=self.tuning, tuning_metric=self.tuning_metric)


class Config(Protocol):
    networks: Annotated[list[NetworkEntry], _listed, Field(min_length=1)]
    methods: Annotated[list[Any], _listed, Field(min_length=1)]
    output: str | None = None

    def protocol(self) -> Protocol:
        """The part of the config that workers need."""
        return Protocol.model_construct(
            **{key: getattr(self, key) for key in Protocol.model_fields}
        )


def shipped_configs() -> dict[str, Path]:
    return {path.stem: path for path in sorted((SHIPPED / "configs").glob("*.yaml"))}


def configured(
    config: ConfigLike,
    networks: Sequence[str] | None = None,
    splits: int | None = None,
    seed: int | None = None,
    fast: bool | None = None,
) -> tuple[Config, Path]:
    """A config with its patterns expanded and the command line's changes made, and its path."""
    settings, path = _read_config(config)
    entries = [one for entry in settings.networks for one in _expanded(entry, path.parent)]
    if networks is not None:
        named = {entry.title.casefold(): entry for entry in entries}
        entries = [named.get(x.casefold()) or NetworkEntry(id=x) for x in dict.fromkeys(networks)]
    check_distinct([entry.title for entry in entries], "network", "`name`")
    changes: Any = {key: x for key, x in (("count", splits), ("seed", seed)) if x is not None}
    update = {
        "networks": entries,
        "splits": [replace(splitter, **changes) for splitter in settings.splits],
        "fast": settings.fast if fast is None else fast,
    }
    return settings.model_copy(update=update), path


def check_distinct(names: Sequence[str], noun: str, cure: str) -> None:
    if not names:
        raise LinkbenchError(f"no {noun} was named.")
    for name, count in Counter(names).items():
        if count > 1:
            raise LinkbenchError(f"the {noun} '{name}' is listed twice. Rename one with {cure}.")


def checked(section: type[Section], content: Any) -> Section:
    """A section of a config from plain values, or a message that names the first faulty key."""
    try:
        return section.model_validate(content)
    except ValidationError as errors:
        error = errors.errors()[0]
        place = "".join(f"[{x + 1}]" if isinstance(x, int) else f".{x}" for x in error["loc"])
        message = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
        if error["type"] == "model_type":
            message = "should be a name, or have keys and values"
        if error["type"] not in ("value_error", "missing"):
            message += f", not {error['input']!r}."
        message = "this key is required." if error["type"] == "missing" else message
        raise LinkbenchError(f"{place[1:]}: {message}" if place else message) from None


def _read_config(config: ConfigLike) -> tuple[Config, Path]:
    if isinstance(config, Mapping):
        return checked(Config, dict(config)), Path("config")
    path = Path(config)
    if not path.is_file():
        shipped = shipped_configs()
        if str(config) not in shipped:
            raise LinkbenchError(
                f"there is no config file '{config}'. A shipped config runs from any folder by "
                f"its name alone: {', '.join(shipped)}."
            )
        path = shipped[str(config)]
    with reading_from(path):
        if not isinstance(content := read_yaml(path), dict):
            raise LinkbenchError("a config needs the keys `networks` and `methods`.")
        return checked(Config, content), path


def _expanded(entry: NetworkEntry, folder: Path) -> Iterator[NetworkEntry]:
    """An entry for each member of a collection, or each file that a pattern matches."""
    if entry.collection:
        for member in load_collection(entry.collection, entry.reading(attributes=None)):
            title = (entry.name or "{name}").replace("{name}", member.name)
            one = entry.model_copy(update={"name": title, "group": entry.group or member.domain})
            one._member = member.network
            yield one
        return
    if not entry.file or (folder / entry.file).exists() or not re.search(r"[*?[]", entry.file):
        yield entry
        return
    matches = glob.glob(entry.file, root_dir=folder, recursive=True)  # noqa: PTH207 (may be absolute)
    if not (files := sorted(match for match in matches if (folder / match).is_file())):
        raise LinkbenchError(f"no file matches {folder / entry.file}.")
    for file in files:
        name = entry.name and entry.name.replace("{name}", name_of(Path(file)))
        yield entry.model_copy(update={"file": file, "name": name})
