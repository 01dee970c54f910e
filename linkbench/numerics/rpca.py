"""Robust PCA (Eq. 9 of Xu et al. 2017) by inexact ALM, on the schedule of Lin, Chen and Ma.

    s = ‖M‖₂    Y = M / max(s, max|M| / λ)    μ = 1.25 / s    L = 0
    repeat:  S = soft-threshold(M − L + Y/μ, λ/μ)
             L = singular-value-threshold(M − S + Y/μ, 1/μ)
             Y += μ (M − L − S);   μ = min(1.5 μ, 1.25e7 / s)
    until ‖M − L − S‖_F < tolerance · ‖M‖_F

The schedule is part of the method. It stops short of the optimum, the published figures are
those of where it stops, and the optimum predicts worse. So no solve starts from another λ's
answer, and μ never grows faster.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import linalg

from linkbench.numerics.device import CPU, Array, Device
from linkbench.numerics.duplicate_rows import DuplicateRows, merged, restored
from linkbench.numerics.rounding import without_noise
from linkbench.support.errors import LinkbenchError

FIRST_MU, MU_GROWTH, LAST_MU = 1.25, 1.5, 1.25e7  # for a matrix scaled to s = 1
MAX_ITERATIONS = 200
FLOAT32_RANGE = 2e5  # float32 resolves an eigenvalue near 1 beside one this large


@dataclass(frozen=True)
class Accuracy:
    """Where a solve stops, and the precision that it starts in."""

    tolerance: float
    dtype: str
    rough: bool = False


# A rough solve returns M − S. It has the same limit as L but is free of the residue that an
# early stop leaves in L, which scores well where the true answer is 0 and misleads tuning.
# Stopping at 3% would leave some curves out by 0.04, and tracking the leading subspace between
# iterations would save under a quarter of the time and move precision by up to 0.014.
ROUGH = Accuracy(1e-2, "float32", rough=True)
# On sparse networks at small λ, L is a few percent of M and a residual small beside M can still
# swamp it. A rough solve then goes on until the residual is small beside L too, or is tiny.
ROUGH_BESIDE_LOW_RANK, ROUGH_FLOOR = 4e-2, 5e-4
FINE = Accuracy(1e-4, "float32")
REFERENCE = Accuracy(1e-7, "float64")


class NoConvergenceError(ArithmeticError):
    """A solve was still going after MAX_ITERATIONS."""


class _State(NamedTuple):
    """Solves between two iterations, one for each place along the first axis."""

    low_rank: Array
    dual: Array
    mu: Array


def low_rank_parts(
    matrix: np.ndarray,
    lambdas: Sequence[float],
    accuracy: Accuracy = REFERENCE,
    device: Device = CPU,
) -> Iterator[np.ndarray]:
    """The low-rank part of the matrix for each λ in turn. Ascending λ is fastest."""
    symmetric = np.array_equal(matrix, matrix.T)
    rows = DuplicateRows.among_rows(matrix)
    columns = rows if symmetric else DuplicateRows.among_rows(matrix.T)
    if len(rows.kept) < len(columns.kept):
        yield from (part.T for part in low_rank_parts(matrix.T, lambdas, accuracy, device))
        return
    largest = float(np.abs(matrix).max())
    solver = _Solver(matrix / largest, rows, columns, symmetric, accuracy, device)
    for small in solver.solve(lambdas):
        yield restored(without_noise(small * solver.norm, 1), rows, columns) * largest


class _Solver:
    """Robust PCA of one matrix whose largest entry is 1, for any number of λ."""

    def __init__(
        self,
        matrix: np.ndarray,
        rows: DuplicateRows,
        columns: DuplicateRows,
        symmetric: bool,
        accuracy: Accuracy,
        device: Device,
    ) -> None:
        self.symmetric, self.accuracy, self.device = symmetric, accuracy, device
        small = merged(matrix, rows, columns)
        last = [small.shape[1] - 1] * 2
        self.norm = float(linalg.eigvalsh(small.T @ small, subset_by_index=last)[0] ** 0.5)
        self.size = float(np.linalg.norm(small)) / self.norm
        self.exact = small[None] / self.norm
        self.matrix = device.put(self.exact, accuracy.dtype)
        # A merged entry stands for several, so it is held to a multiple of λ.
        self.scale = device.put(np.outer(rows.scale, columns.scale), accuracy.dtype)

    def solve(self, lambdas: Sequence[float]) -> Iterator[np.ndarray]:
        """In batches as large as the device takes. One that does not fit is halved."""
        size, done = self.device.batch_size(self.exact.size), 0
        starts = self._starts(lambdas)
        while done < len(lambdas):
            if not size:
                raise LinkbenchError("one solve does not fit in the GPU's memory. Use the CPU.")
            batch = lambdas[done : done + size]
            try:
                answers = self._converge(self._stacked(islice(starts, size)), batch)
            except RuntimeError as error:
                if not self.device.ran_out(error):
                    raise
                size, starts = len(batch) // 2, self._starts(lambdas[done:])
                continue
            for place in range(len(batch)):
                if place not in answers:
                    raise NoConvergenceError(f"no convergence in {MAX_ITERATIONS} iterations")
                yield answers.pop(place)
            done += len(batch)

    def _stacked(self, states: Iterator[_State]) -> _State:
        parts = zip(*states, strict=True)
        return _State(*(self.device.stack([one[0] for one in part]) for part in parts))

    def _starts(self, lambdas: Sequence[float]) -> Iterator[_State]:
        """The state that each λ's solve can start from.

        Until the soft threshold first bites, S = 0 and the iterates do not depend on λ.
        Those iterations are made once and shared, which is exact.
        """
        first = _State(0 * self.matrix, self.matrix, self._column([FIRST_MU]))
        shared, reached = first, 0.0
        for lam in lambdas:
            if lam * self.norm < 1:
                yield first._replace(dual=self.matrix * (lam * self.norm))
                continue
            if lam < reached:
                shared = first
            while float((abs(_pull(self.matrix, shared)) / self.scale).max()) <= lam:
                following, done = self._step(self.matrix, shared, lam * self.scale)
                if done[0] or self._outgrows_float32(following):
                    break
                shared = following
            reached = lam
            yield shared

    def _converge(self, state: _State, lambdas: Sequence[float]) -> dict[int, np.ndarray]:
        """The answers by place in the batch. A solve that fails has none."""
        matrix, bound = self.matrix, self._column(lambdas) * self.scale
        going, answers = np.arange(len(lambdas)), {}
        for _ in range(MAX_ITERATIONS):
            if self._outgrows_float32(state):
                matrix, bound = (self.device.put(x, "float64") for x in (self.exact, bound))
                state = _State(*(self.device.put(x, "float64") for x in state))
            state, done = self._step(matrix, state, bound)
            if not done.any():
                continue
            answer = state.low_rank
            if self.accuracy.rough:
                # M − S, written so that it is exactly M wherever S is 0.
                pull = _pull(matrix, state)
                answer = matrix - (pull - pull.clip(-bound, bound)) / state.mu
            for place in np.flatnonzero(done):
                answers[int(going[place])] = self.device.get(answer[place])
            if done.all():
                break
            rest = np.flatnonzero(~done).tolist()
            going, bound, state = going[rest], bound[rest], _State(*(x[rest] for x in state))
        return answers

    def _step(self, matrix: Array, state: _State, bound: Array) -> tuple[_State, np.ndarray]:
        """One iteration, and which of the solves it has finished.

        With W = μ (M − S) + Y, the new μL is W shrunk by 1 and the new Y is the rest of W.
        """
        work = _pull(matrix, state).clip(-bound, bound)
        work += state.mu * state.low_rank
        low_rank = self.device.shrink(work, self.symmetric, self.accuracy.rough)
        work -= low_rank
        low_rank /= state.mu
        residual = self._norms(work - state.dual) / self.device.get(state.mu).ravel()
        done = residual < self.accuracy.tolerance * self.size
        if self.accuracy.rough and done.any():
            enough = ROUGH_BESIDE_LOW_RANK * self._norms(low_rank)
            done &= residual < np.maximum(enough, ROUGH_FLOOR * self.size)
        return _State(low_rank, work, (state.mu * MU_GROWTH).clip(0, LAST_MU)), done

    def _norms(self, batch: Array) -> np.ndarray:
        flat = batch.reshape(len(batch), 1, -1)
        return np.sqrt(self.device.get(flat @ flat.mT)).ravel()

    def _outgrows_float32(self, state: _State) -> bool:
        """‖W‖₂ is about μ, and an asymmetric W is shrunk through WᵀW, which squares it."""
        spread = float(state.mu.max()) ** (1 if self.symmetric else 2)
        return state.mu.itemsize == 4 and spread > FLOAT32_RANGE

    def _column(self, values: Sequence[float]) -> Array:
        return self.device.put(np.reshape(values, (-1, 1, 1)), self.accuracy.dtype)


def _pull(matrix: Array, state: _State) -> Array:
    """Y + μ (M − L). What the soft threshold cuts from it, beyond ±λ, is μS."""
    pull = matrix - state.low_rank
    pull *= state.mu
    pull += state.dual
    return pull
