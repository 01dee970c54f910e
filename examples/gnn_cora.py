"""Download Cora with PyTorch Geometric, and write it as the two tables that gnn.yaml reads."""

from pathlib import Path

import pandas as pd
from torch_geometric.datasets import Planetoid

folder = Path(__file__).parent / "cora"
cora = Planetoid(folder / "planetoid", "Cora")[0]
links = pd.DataFrame(cora.edge_index.T.numpy(), columns=["source", "target"])
links.query("source < target").to_csv(folder / "links.csv.gz", index=False)
words = pd.DataFrame(cora.x.int().numpy()).add_prefix("w")
words.to_csv(folder / "words.csv.gz", index_label="node")
