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


def orthogonal(matrices: Tensor) -> Tensor:
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonal(matrices.mT).mT
    matrices = matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-7)
    for _ in range(ROUNDS):
        gram = matrices @ matrices.mT
        matrices = matrices.baddbmm(gram.baddbmm(gram, gram, beta=CUBIC, alpha=QUINTIC), matrices, beta=LINEAR)
    return matrices


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Sequence[Tensor], rate: float, decay: float) -> None:
        """Weights of one shape take their step together."""
        shapes = dict.fromkeys(weight.shape for weight in weights)
        groups = [{"params": [weight for weight in weights if weight.shape == shape]} for shape in shapes]
        super().__init__(groups, {"lr": rate, "weight_decay": decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            weights, rate = group["params"], group["lr"]
            grads = torch.stack(
                [torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in weights]
            )
            average = self.state[weights[0]].setdefault("average", torch.zeros_like(grads))
            directions = orthogonal(grads.lerp(average.lerp_(grads, 1 - MOMENTUM), MOMENTUM))
            torch._foreach_mul_(weights, 1 - rate * group["weight_decay"])
            torch._foreach_sub_(weights, directions.unbind(), alpha=rate * STEP_SIZE * max(weights[0].shape) ** 0.5)
