"""A graph neural network as a plug-in: a class with fit(adjacency) and score(pairs).

It needs `pip install torch torch_geometric`, which linkbench itself does not.
"""

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, dropout, normalize
from torch_geometric.nn import GCNConv
from torch_geometric.utils import from_scipy_sparse_matrix, negative_sampling

SHARPNESS = 4  # turns a cosine into a logit


class GraphAutoencoder(torch.nn.Module):
    """Two graph convolutions give each node a vector, and a pair scores the cosine of its two.

    This is the autoencoder of Kipf and Welling, arXiv:1611.07308, with unit vectors and no ReLU,
    which both predict better. Each argument can be set or tuned in the config.
    """

    def __init__(self, width=128, epochs=50, learning_rate=0.005, dropout=0.5):
        super().__init__()
        self.width, self.epochs = width, epochs
        self.learning_rate, self.dropout = learning_rate, dropout

    def fit(self, adjacency, attributes, rng):
        """Learn from the training links. linkbench passes whichever arguments are named here.

        `attributes` must be numbers without gaps. With none, each node learns a vector of its own.
        """
        torch.manual_seed(rng.integers(2**32))
        torch.set_num_threads(1)  # linkbench already runs a split on each core
        n = adjacency.shape[0]
        links = from_scipy_sparse_matrix(adjacency)[0]
        x = torch.eye(n) if attributes is None else torch.tensor(attributes.to_numpy("float32"))
        self.first = GCNConv(x.shape[1], self.width, cached=True)
        self.second = GCNConv(self.width, self.width, cached=True)
        optimiser = torch.optim.Adam(self.parameters(), self.learning_rate)
        for _ in range(self.epochs):
            pairs = torch.cat([links, negative_sampling(links, n)], dim=1)
            is_link = (torch.arange(pairs.shape[1]) < links.shape[1]).float()
            vectors = self(x, links)
            logits = SHARPNESS * (vectors[pairs[0]] * vectors[pairs[1]]).sum(dim=1)
            optimiser.zero_grad()
            binary_cross_entropy_with_logits(logits, is_link).backward()
            optimiser.step()
        self.vectors = self.eval()(x, links).detach().numpy()

    def forward(self, x, links):
        hidden = self.first(x, links)
        return normalize(self.second(dropout(hidden, self.dropout, self.training), links))

    def score(self, pairs):
        """A score for each row of a k × 2 array of node indices."""
        return (self.vectors[pairs[:, 0]] * self.vectors[pairs[:, 1]]).sum(axis=1)
