"""The judge: a few numbers for each finalist become its chance of being right."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .dataset import Batch
from .scorer import Scorer

# It has a few dozen features, so their ids are folded into a small table.
FEATURES = 1021
HIDDEN = 24


class Judge(Scorer):
    """Starts from the shortlist's score, which is each row's first number, and learns a correction."""

    def __init__(self, numbers: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(FEATURES, HIDDEN))
        self.dense = nn.Linear(numbers, HIDDEN)
        self.head = nn.Sequential(nn.Tanh(), nn.Dropout(0.1), nn.Linear(HIDDEN, 1))
        self.direct = nn.Linear(numbers, 1)
        with torch.no_grad():
            self.direct.weight.copy_(torch.eye(1, numbers))

    def combine(self, sums: Tensor, numbers: Tensor) -> Tensor:
        scores: Tensor = 3 * self.head(sums + self.dense(numbers)) + self.direct(numbers)
        return scores.squeeze(1)

    def score(self, batch: Batch) -> Tensor:
        offsets = batch.id_counts.cumsum(0) - batch.id_counts
        sums = functional.embedding_bag(batch.ids % FEATURES, self.weight, offsets, mode="sum")
        return self.combine(sums, batch.numbers)

    def forward(self, ids: Tensor, numbers: Tensor) -> Tensor:
        vectors = self.weight[torch.fmod(ids, FEATURES)] * (ids > 0).float()[:, :, None]
        return self.combine(vectors.sum(1), numbers)
