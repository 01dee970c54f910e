"""Series whose dependencies are known. The benchmark uses them too."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

MEMORIES = (0, 0.5, 0.8, 0.9)


def noise(seed, rows=250, columns=12, memories=MEMORIES, tails=None):
    """Independent autoregressions of variance about 1, whose coefficients take turns.

    With `tails`, the shocks follow Student's t on so many degrees of freedom.
    """
    rng, size = np.random.default_rng(seed), (columns, rows + 100)
    shocks = rng.normal(size=size) if tails is None else rng.standard_t(tails, size)
    series = [
        lfilter([(1 - r**2) ** 0.5], [1, -r], x)[100:]
        for r, x in zip(np.resize(memories, columns), shocks, strict=True)
    ]
    return pd.DataFrame(np.transpose(series)).add_prefix("v")


def driven(seed, followers=4, pull=0.8, **options):
    """Noise in which v0 drives the next few series."""
    frame = noise(seed, **options)
    frame.iloc[:, 1 : followers + 1] += pull * frame[["v0"]].to_numpy()
    return frame


def study(seed, subjects=(10, 10), pull=0.0, paired=False, rows=80):
    """Subjects in conditions 0 and 1. In all v0 drives three series; in 1, v4 drives three more."""
    rng, tables = np.random.default_rng(seed), []
    own_pull = rng.uniform(0.3, 1.2, sum(subjects))
    for condition, count in enumerate(subjects):
        for number in np.arange(count) + (0 if paired else condition * subjects[0]):
            frame = driven(rng.integers(2**32), 3, own_pull[number], rows=rows, memories=[0.5])
            frame.iloc[:, 5:8] += condition * pull * frame[["v4"]].to_numpy()
            tables.append(frame.assign(subject=f"s{number}", condition=condition))
    return pd.concat(tables, ignore_index=True)


def table(seed=0, rows=30, columns=6):
    """Rows without memory, in columns that are correlated at random."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, columns)) @ rng.normal(size=(columns, columns))
    return pd.DataFrame(values, columns=[f"v{at}" for at in range(columns)])
