"""Ensum: the signs of each proposed summary become its score."""

from torch import Tensor, nn

from .dataset import Batch
from .scorer import Scorer

HIDDEN = 64
SHARPNESS = 3
# Rewards doubt a little, or the first sign that helps would settle every choice.
DOUBT = 0.015


class Ensum(Scorer):
    """A row's ids are its BLEU counts: hits and all for each length of n-gram, and the reference's length."""

    has_context_row = False

    def __init__(self, numbers: int) -> None:
        super().__init__()
        self.direct = nn.Linear(numbers, 1)
        self.head = nn.Sequential(nn.Linear(numbers, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, 1))

    def score(self, batch: Batch) -> Tensor:
        return self.forward(batch.ids, batch.numbers)

    def loss(self, batch: Batch, scores: Tensor) -> Tensor:
        """The batch's BLEU-4 that is expected where each summary is drawn by its score."""
        logs = batch.by_group(scores, -1e4).log_softmax(1)
        logs = logs[batch.by_group(batch.labels | True, False)]
        totals = logs.exp() @ batch.ids.view(len(logs), -1).float() + 1e-3
        hits, grams, wanted = totals[0:-1:2], totals[1:-1:2], totals[-1]
        bleu = (hits / grams).log().mean() + (1 - wanted / grams[0]).clamp(max=0)
        return DOUBT * (logs.exp() @ logs) / len(batch.first) - bleu

    def forward(self, ids: Tensor, numbers: Tensor) -> Tensor:
        scores: Tensor = SHARPNESS * (self.direct(numbers) + self.head(numbers))
        return scores.squeeze(1)
