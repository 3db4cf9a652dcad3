"""The training loop, with a checkpoint after each epoch."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from .dataset import Dataset
from .muon import Muon
from .scorer import Scorer

SEED = 7
WARM_UP = 0.05


@dataclass(frozen=True)
class Schedule:
    batch: int
    rate: float
    decay: float
    epsilon: float = 1e-8
    """Adam gives a rare feature as large a step as a common one, unless this is near the size of its gradient."""
    half_precision: bool = False
    clip: float | None = None
    by_length: bool = False
    """Batches hold groups of like size, which saves padding."""
    muon: bool = False
    """Dense layers learn by Muon, which gets more from each sample than Adam does."""


def evaluate(model: Scorer, data: Dataset) -> tuple[float, float]:
    """The loss, and the share of groups whose best candidate is right."""
    model.eval()
    loss = right = 0.0
    with torch.no_grad():
        for batch in data.batches(256, np.random.default_rng(SEED), by_length=True):
            scores = model.score(batch)
            loss += float(model.loss(batch, scores)) * len(batch.first)
            right += model.count_right(batch, scores)
    return loss / len(data), right / len(data)


def optimizers(model: Scorer, schedule: Schedule) -> list[torch.optim.Optimizer]:
    dense = [layer.weight for layer in model.modules() if schedule.muon and isinstance(layer, nn.Linear)]
    others = [weight for weight in model.parameters() if weight.requires_grad and not any(weight is w for w in dense)]
    adam = torch.optim.AdamW(others, schedule.rate, eps=schedule.epsilon, weight_decay=schedule.decay, fused=True)
    if not dense:
        return [adam]
    return [adam, Muon(dense, schedule.rate, schedule.decay)]


def fit(model: Scorer, epochs: Sequence[Dataset], valid: Dataset, schedule: Schedule, checkpoint: Path) -> None:
    """Goes through each set once. It goes on from the checkpoint if there is one, and removes it at the end."""
    steps = sum(math.ceil(len(data) / schedule.batch) for data in epochs)
    steppers = optimizers(model, schedule)
    rates = [
        torch.optim.lr_scheduler.LambdaLR(stepper, lambda step: min((step + 1) / (WARM_UP * steps), 1 - step / steps))
        for stepper in steppers
    ]
    stateful: list[Any] = [model, *steppers, *rates]
    done = 0
    if checkpoint.exists():
        done, states = torch.load(checkpoint)
        for part, state in zip(stateful, states, strict=True):
            part.load_state_dict(state)
    for epoch in range(done, len(epochs)):
        torch.manual_seed(SEED + epoch)
        model.train()
        for batch in epochs[epoch].batches(schedule.batch, np.random.default_rng(SEED + epoch), schedule.by_length):
            with torch.autocast("cpu", torch.bfloat16, enabled=schedule.half_precision):
                scores = model.score(batch)
            model.loss(batch, scores).backward()  # type: ignore[no-untyped-call]
            if schedule.clip:
                nn.utils.clip_grad_norm_(model.parameters(), schedule.clip)
            for stepper, rate in zip(steppers, rates, strict=True):
                stepper.step()
                rate.step()
            model.zero_grad()
        loss, right = evaluate(model, valid)
        print(f"{checkpoint.stem}: epoch {epoch + 1}, loss {loss:.4f}, best row right {right:.1%}", flush=True)
        torch.save((epoch + 1, [part.state_dict() for part in stateful]), checkpoint)
    checkpoint.unlink()
