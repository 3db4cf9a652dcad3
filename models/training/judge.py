"""The judge: a few numbers for each finalist, and the style of an LLM's, become its chance of being right."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .dataset import Batch
from .scorer import ByteTable, Scorer

# Its sets are small, so the ids of its features are folded into a small table.
FEATURES = 16381
WIDTH = 16
HIDDEN = 48
FEATURE_DROPOUT = 0.5


class Judge(Scorer):
    """Starts from the shortlist's score, which is each row's first number, and learns a correction."""

    def __init__(self, numbers: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(FEATURES, WIDTH))
        self.own, self.context = nn.Linear(WIDTH + numbers, HIDDEN), nn.Linear(WIDTH + numbers, HIDDEN, bias=False)
        self.head = nn.Sequential(nn.Tanh(), nn.Dropout(0.1), nn.Linear(HIDDEN, 1))
        self.direct = nn.Linear(numbers, 1)
        with torch.no_grad():
            self.direct.weight.copy_(torch.eye(1, numbers))

    def combine(self, sums: Tensor, numbers: Tensor, first: Tensor) -> Tensor:
        """`first` is the row that each one's group starts with."""
        known = torch.cat([sums, numbers], 1)
        scores: Tensor = 3 * self.head(self.own(known) + self.context(known[first])) + self.direct(numbers)
        return scores.squeeze(1)

    def score(self, batch: Batch) -> Tensor:
        kept = functional.dropout(torch.ones(len(batch.ids)), FEATURE_DROPOUT, self.training)
        offsets = batch.id_counts.cumsum(0) - batch.id_counts
        sums = functional.embedding_bag(batch.ids % FEATURES, self.weight, offsets, mode="sum", per_sample_weights=kept)
        return self.combine(sums, batch.numbers, batch.first[batch.group])

    def shrink(self) -> None:
        self.table = ByteTable(self.weight)

    def forward(self, ids: Tensor, numbers: Tensor) -> Tensor:
        vectors = self.table(torch.fmod(ids, FEATURES)) * (ids > 0).float()[:, :, None]
        return self.combine(vectors.sum(1), numbers, torch.zeros(1, dtype=torch.int64))
