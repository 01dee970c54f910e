"""Write the simulated tables in datasets/ that the manual on dependency networks uses.

No real company or person is in them.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

DATASETS = Path(__file__).parents[1] / "datasets"
SECTORS = {"BANK": "Banks", "OIL": "Energy", "TECH": "Technology"}


def prices(days: int = 500) -> pd.DataFrame:
    """An index and 18 stocks. Banks follow the market most closely.

    Apart from the market, TECH1 drives its sector in the first half and OIL1 in the second.
    """
    rng = np.random.default_rng(0)
    market, late = rng.normal(size=days), np.arange(days) >= days // 2
    pull = {"BANK": 0.2, "OIL": np.where(late, 1.2, 0.3), "TECH": np.where(late, 0.2, 0.8)}
    returns = {"INDEX": market}
    for sector, beta in zip(SECTORS, (1.6, 0.6, 0.9), strict=True):
        own = rng.normal(size=(6, days))
        own[1:] += pull[sector] * own[0]
        returns |= {f"{sector}{at + 1}": beta * market + x for at, x in enumerate(own)}
    steps = pd.DataFrame(returns, range(1, days + 1)).reindex(range(days + 1), fill_value=0)
    dates = pd.bdate_range("2022-01-03", periods=days + 1, name="date")
    return (100 * np.exp(0.008 * steps.cumsum())).round(2).set_axis(dates)


def patients(subjects: int = 20, scans: int = 120) -> pd.DataFrame:
    """Eight regions with memory. R1 drives R2 to R4 in everyone; R5 drives R6 to R8 in patients."""
    rng, tables = np.random.default_rng(0), []
    for number in range(subjects):
        patient = number >= subjects // 2
        x = lfilter([1], [1, -0.5], rng.normal(size=(8, scans + 20)))[:, 20:]
        x[1:4] += rng.uniform(0.6, 1) * x[0]
        x[5:] += rng.uniform(0.7, 1.1) * patient * x[4]
        table = pd.DataFrame(x.T.round(1) + 0.0, columns=[f"R{at + 1}" for at in range(8)])
        table.insert(0, "condition", "patient" if patient else "control")
        table.insert(0, "subject", f"S{number + 1:02}")
        tables.append(table)
    return pd.concat(tables)


if __name__ == "__main__":
    table = prices()
    table.to_csv(DATASETS / "simulated-prices.csv", lineterminator="\n")
    sectors = pd.DataFrame({"ticker": table.columns[1:]})
    sectors["sector"] = sectors["ticker"].str[:-1].map(SECTORS)
    sectors.to_csv(DATASETS / "simulated-sectors.csv", index=False, lineterminator="\n")
    patients().to_csv(DATASETS / "simulated-patients.csv", index=False, lineterminator="\n")
