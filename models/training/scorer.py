"""What all networks share: how they are called, their losses, and their export."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from .dataset import Batch


class Scorer(nn.Module):
    """Gives one score to each row. `forward` takes one padded group, as the binary passes it."""

    outputs: tuple[str, ...] = ("scores",)
    has_context_row = True
    """The first row of a group describes the whole, and is no candidate."""

    def score(self, batch: Batch) -> Tensor:
        raise NotImplementedError

    def loss(self, batch: Batch, scores: Tensor) -> Tensor:
        """The listwise loss: the chance of the right row among its group."""
        table = batch.by_group(scores, -1e4)
        right = table.masked_fill(~batch.by_group(batch.labels, False), -1e4)
        return ((table.logsumexp(1) - right.logsumexp(1)) * batch.weights).sum() / batch.weights.sum()

    def count_right(self, batch: Batch, scores: Tensor) -> float:
        """In how many groups the best candidate is right."""
        skipped = int(self.has_context_row)
        best = batch.by_group(scores, -1e4)[:, skipped:].argmax(1, keepdim=True) + skipped
        return float(batch.by_group(batch.labels, False).gather(1, best).sum())

    def shrink(self) -> None:
        """Stores the large tables in fewer bits, after training."""

    def export(self, example: Batch, path: Path) -> None:
        self.shrink()
        width = int(example.id_counts.max())
        inputs = {"ids": torch.ones(3, width, dtype=torch.int64), "numbers": torch.zeros(3, example.numbers.shape[1])}
        save(self, inputs, self.outputs, path)


def save(network: nn.Module, inputs: dict[str, Tensor], outputs: tuple[str, ...], path: Path) -> None:
    """Each input has two dimensions, of any size."""
    axes = {name: {0: f"{name}_rows", 1: f"{name}_columns"} for name in inputs}
    axes |= {name: {0: f"{name}_rows"} for name in outputs}
    names = {"input_names": list(inputs), "output_names": list(outputs)}
    example = tuple(inputs.values())
    # Folding constants would turn the bytes of a `ByteLinear` back into floats.
    folds = not any(isinstance(module, ByteLinear) for module in network.modules())
    options = {"dynamic_axes": axes, "opset_version": 18, "dynamo": False, "do_constant_folding": folds}
    torch.onnx.export(network.eval(), example, path, **options, **names)  # type: ignore[arg-type]
    onnx.checker.check_model(path)


class ByteTable(nn.Module):
    """An embedding table stored as bytes. Only the rows that are looked up are turned into floats."""

    table: Tensor

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.scale = float(weight.detach().abs().max()) / 127
        self.register_buffer("table", (weight.detach() / self.scale).round().to(torch.int8))

    def forward(self, ids: Tensor) -> Tensor:
        return self.table[ids].float() * self.scale


class ByteLinear(nn.Module):
    """A dense layer stored as bytes, with a scale for each output."""

    table: Tensor
    scale: Tensor

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight = layer.weight.detach().T
        self.register_buffer("scale", weight.abs().amax(0) / 127)
        self.register_buffer("table", (weight / self.scale).round().to(torch.int8).contiguous())
        self.bias = layer.bias

    def forward(self, values: Tensor) -> Tensor:
        return values @ self.table.float() * self.scale + self.bias


def shrink_layers(network: nn.Module) -> None:
    for name, child in network.named_children():
        if isinstance(child, nn.Linear):
            setattr(network, name, ByteLinear(child))
        shrink_layers(child)
