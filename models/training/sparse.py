"""Networks over hashed features: the shortlist and the detector."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .dataset import Batch
from .scorer import ByteTable, Scorer

FEATURES = 1 << 16


class FeatureNetwork(Scorer):
    """Sums each row's feature vectors, and scores the sum beside that of the group's first row."""

    def __init__(self, width: int, hidden: int, dropout: float) -> None:
        super().__init__()
        # From zero, so that a feature which training never saw adds nothing.
        self.weight = nn.Parameter(torch.zeros(FEATURES, width))
        self.feature_dropout = dropout
        self.own = nn.Linear(width, hidden)
        self.context = nn.Linear(width, hidden, bias=False)
        self.head = nn.Sequential(nn.ReLU(), nn.Linear(hidden, hidden // 2), nn.ReLU(), nn.Linear(hidden // 2, 1))
        self.direct = nn.Linear(width, 1)

    def combine(self, sums: Tensor, context: Tensor) -> Tensor:
        scores: Tensor = self.head(self.own(sums) + context) + self.direct(sums)
        return scores.squeeze(1)

    def score(self, batch: Batch) -> Tensor:
        kept = functional.dropout(torch.ones(len(batch.ids)), self.feature_dropout, self.training)
        offsets = batch.id_counts.cumsum(0) - batch.id_counts
        sums = functional.embedding_bag(batch.ids, self.weight, offsets, mode="sum", per_sample_weights=kept)
        return self.combine(sums, self.context(sums[batch.first])[batch.group])

    def shrink(self) -> None:
        self.table = ByteTable(self.weight)

    def forward(self, ids: Tensor, numbers: Tensor) -> Tensor:
        sums = self.table(ids).sum(1)
        return self.combine(sums, self.context(sums[:1]))


class Detector(FeatureNetwork):
    def loss(self, batch: Batch, scores: Tensor) -> Tensor:
        """Each row by itself, weighted back to the rate at which comments are really updated."""
        weights = batch.weights[batch.group]
        losses = functional.binary_cross_entropy_with_logits(scores, batch.labels.float(), reduction="none")
        return (losses * weights).sum() / weights.sum()
