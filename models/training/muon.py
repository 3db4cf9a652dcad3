"""Muon (Jordan et al., 2024). PyTorch's own always computes in bfloat16, which is 20 times slower on many CPUs."""

from collections.abc import Sequence

import torch
from torch import Tensor

MOMENTUM = 0.95
# Five rounds of this polynomial bring every singular value near 1.
ROUNDS = 5
LINEAR, CUBIC, QUINTIC = 3.4445, -4.775, 2.0315
# The usual size of one of Adam's steps, so that both take the same rate.
STEP_SIZE = 0.2


def orthogonal(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(ROUNDS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=CUBIC, alpha=QUINTIC), matrix, beta=LINEAR)
    return matrix


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Sequence[Tensor], rate: float, decay: float) -> None:
        super().__init__(weights, {"lr": rate, "weight_decay": decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            if weight.grad is not None:
                average = self.state[weight].setdefault("average", torch.zeros_like(weight))
                direction = orthogonal(weight.grad.lerp(average.lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM))
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(direction, alpha=group["lr"] * STEP_SIZE * max(weight.shape) ** 0.5)
