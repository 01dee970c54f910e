"""What a method is: a function that fits a model, and what the runner must know about it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from importlib.util import find_spec
from itertools import product
from typing import Any, TypeVar

from linkbench.graph.network import Network
from linkbench.methods.models import Model
from linkbench.methods.task import Task
from linkbench.numerics import device_named
from linkbench.support.errors import missing_extra
from linkbench.support.resources import memory_shortfall
from linkbench.support.seeds import digest

Setting = Mapping[str, Any]  # a value for each of a method's parameters
Fit = Callable[[Task, Sequence[Setting]], Iterable[Model]]  # a model for each setting in turn
Function = TypeVar("Function", bound=Callable[..., Any])
FEWEST_LINKS = 4  # for one split inside another, each of which holds a link out


@dataclass(frozen=True)
class Method:
    """A link predictor."""

    name: str
    summary: str
    fit: Fit
    parameters: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # the values to try
    below_one: bool = False  # whether parameters must be under 1 as well as over 0
    rough_fit: Fit | None = None  # a cheap approximation of `fit`, to rank the settings by
    contenders: int = 1  # how many of its best settings `fit` then decides between
    calibrated: bool = False  # whether scores are probabilities

    # Where it applies.
    directed: bool = True
    undirected: bool = True
    holds_links_out: bool = False
    max_nodes: int | None = None
    extra: tuple[str, str] | None = None  # an optional extra that it needs, and its package

    # What it costs. Only the scheduling and the progress bar rest on the times.
    bytes_per_pair: int = 0  # peak memory over n²
    bytes_per_link: int = 0
    decompositions: float = 0  # the time of a fit, in eigendecompositions of an n × n matrix
    seconds_per_link: float = 3e-6
    uses_device: bool = False  # whether it computes on the GPU if there is one
    multithreaded: bool = False  # whether one fit can use the task's cores
    shares: str = ""  # methods with the same label run together, and share work on a split

    # What its scores depend on. Cached work is filed under these: see `identity`.
    version: int = 1  # raise it whenever the scores change
    builds_on: tuple["Method", ...] = ()
    libraries: tuple[str, ...] = ()  # those whose releases move its scores
    code: str = ""  # a built-in method's own name, or a hash of a plug-in's code
    is_plugin: bool = False

    @cached_property
    def grid(self) -> list[Setting]:
        """Every combination of the parameters' values: one empty setting if there are none."""
        names = list(self.parameters)
        return [dict(zip(names, x, strict=True)) for x in product(*self.parameters.values())]

    @cached_property
    def identity(self) -> str:
        """A text that changes whenever the scores may have."""
        changes = [self.version] if self.version > 1 else []
        bases = [base.identity for base in self.builds_on if base.identity != base.code]
        parts = [*changes, *bases, *map(version, self.libraries)]
        return f"{self.code} {digest(*parts)[:8]}" if parts else self.code

    @property
    def two_stages(self) -> bool:
        """Whether the grid is large enough to be ranked by `rough_fit` first."""
        return self.rough_fit is not None and len(self.grid) > self.contenders

    def memory(self, network: Network) -> float:
        """The peak bytes of a fit."""
        return self.bytes_per_pair * network.n**2 + self.bytes_per_link * network.m

    def seconds(self, network: Network) -> float:
        """A guess at the time of a fit. A plug-in's is unknown, so is taken to be long."""
        decomposition = 7e-11 * (network.n**3 + 550 * network.n**2)
        least = 1.0 if self.is_plugin else 1e-3
        return least + self.decompositions * decomposition + self.seconds_per_link * network.m

    def device(self, offered: str) -> str:
        """The device that it really computes on."""
        return offered if self.uses_device else "cpu"

    def obstacle(self, network: Network, device: str | None = "cpu") -> str:
        """Why it cannot run on a network, or ''. With no device, memory is not checked.

        A missing extra is an error instead, as no network would do.
        """
        if self.extra and find_spec(self.extra[1]) is None:
            raise missing_extra(self.name, *self.extra)
        if not (self.directed if network.directed else self.undirected):
            return f"{self.name} is for {'un' * network.directed}directed networks"
        if self.max_nodes is not None and network.n > self.max_nodes:
            return f"{self.name} takes up to {self.max_nodes:,} nodes and there are {network.n:,}"
        if network.m < FEWEST_LINKS and (self.holds_links_out or len(self.grid) > 1):
            return (
                f"{self.name} holds links out, and a network of {network.m} is too small to split"
            )
        if device is None:
            return ""
        if not device_named(self.device(device)).batch_size(network.n**2):
            return f"{self.name} on {network.n:,} nodes needs more memory than the GPU has"
        return memory_shortfall(self.memory(network), self.name)


BUILT_IN: dict[str, Method] = {}


def method(name: str, summary: str, **traits: Any) -> Callable[[Function], Function]:
    """Declare `function(network, **setting) -> Model` as a method. `traits` are Method's fields."""

    def declare(function: Function) -> Function:
        def fit(task: Task, grid: Sequence[Setting]) -> Iterator[Model]:
            return (function(task.network, **setting) for setting in grid)

        grid_method(name, summary, **traits)(fit)
        return function

    return declare


def grid_method(name: str, summary: str, **traits: Any) -> Callable[[Function], Function]:
    """Declare a `Fit` as a method: for one that needs the task, or shares work among settings."""

    def declare(fit: Function) -> Function:
        BUILT_IN[name] = Method(name, summary, fit, code=name, **traits)
        return fit

    return declare


def label(setting: Setting) -> str:
    """A setting as tables show it: '0.13' for one parameter, 'a=1 b=2' for several."""
    shown = {name: f"{x:.10g}" if isinstance(x, float) else str(x) for name, x in setting.items()}
    if len(shown) == 1:
        return "".join(shown.values())
    return " ".join(f"{name}={text}" for name, text in shown.items())
