"""The stylist: of several given texts, which reads as the developer's own edit."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .dataset import Batch
from .scorer import ByteTable, Scorer
from .sparse import FEATURES

HIDDEN = 64
FEATURE_DROPOUT = 0.6


class Stylist(Scorer):
    """A weight for each feature, and a small network over a row's numbers beside the mean of its rivals'."""

    has_context_row = False

    def __init__(self, numbers: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(FEATURES, 1))
        self.head = nn.Sequential(nn.Linear(3 * numbers, HIDDEN), nn.ReLU(), nn.Dropout(0.1), nn.Linear(HIDDEN, 1))

    def combine(self, sums: Tensor, numbers: Tensor, rivals: Tensor) -> Tensor:
        scores: Tensor = self.head(torch.cat([numbers, rivals, numbers - rivals], 1)) + sums
        return scores.squeeze(1)

    def score(self, batch: Batch) -> Tensor:
        """A group in training has two rows."""
        # One mask for all rows, so that a feature which both texts have still cancels out.
        weight = functional.dropout(self.weight, FEATURE_DROPOUT, self.training)
        sums = functional.embedding_bag(batch.ids, weight, batch.id_counts.cumsum(0) - batch.id_counts, mode="sum")
        return self.combine(sums, batch.numbers, batch.numbers.view(len(batch.first), 2, -1).flip(1).flatten(0, 1))

    def shrink(self) -> None:
        self.table = ByteTable(self.weight)

    def forward(self, ids: Tensor, numbers: Tensor) -> Tensor:
        others = torch.ones_like(numbers).sum(0, keepdim=True) - 1
        return self.combine(self.table(ids).sum(1), numbers, (numbers.sum(0, keepdim=True) - numbers) / others)
