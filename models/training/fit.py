"""The training loop, with a checkpoint after each epoch."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from .dataset import Dataset
from .scorer import Scorer

SEED = 7
WARM_UP = 0.05


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch: int
    rate: float
    decay: float
    epsilon: float = 1e-8
    """Adam gives a rare feature as large a step as a common one, unless this is near the size of its gradient."""
    half_precision: bool = False
    clip: float | None = None
    by_length: bool = False
    """Batches hold groups of like size, which saves padding."""


def evaluate(model: Scorer, data: Dataset) -> tuple[float, float]:
    """The loss, and the share of groups whose best candidate is right."""
    model.eval()
    loss = right = 0.0
    with torch.no_grad():
        for batch in data.batches(256):
            scores = model.score(batch)
            loss += float(model.loss(batch, scores)) * len(batch.first)
            right += model.count_right(batch, scores)
    return loss / len(data), right / len(data)


def fit(model: Scorer, train: Dataset, valid: Dataset, schedule: Schedule, checkpoint: Path) -> None:
    """Goes on from the checkpoint if there is one, and removes it at the end."""
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, schedule.rate, eps=schedule.epsilon, weight_decay=schedule.decay, fused=True)
    steps = schedule.epochs * math.ceil(len(train) / schedule.batch)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP * steps), 1 - step / steps)
    )
    done = 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        model.load_state_dict(states[0])
        optimizer.load_state_dict(states[1])
        rates.load_state_dict(states[2])
    for epoch in range(done, schedule.epochs):
        torch.manual_seed(SEED + epoch)
        model.train()
        for batch in train.batches(schedule.batch, np.random.default_rng(SEED + epoch), schedule.by_length):
            with torch.autocast("cpu", torch.bfloat16, enabled=schedule.half_precision):
                scores = model.score(batch)
            model.loss(batch, scores).backward()  # type: ignore[no-untyped-call]
            if schedule.clip:
                torch.nn.utils.clip_grad_norm_(weights, schedule.clip)
            optimizer.step()
            optimizer.zero_grad()
            rates.step()
        loss, right = evaluate(model, valid)
        print(f"{checkpoint.stem}: epoch {epoch + 1}, loss {loss:.4f}, best row right {right:.1%}", flush=True)
        torch.save((epoch + 1, [model.state_dict(), optimizer.state_dict(), rates.state_dict()]), checkpoint)
    checkpoint.unlink()
