"""Reads the arrays that `docmend dataset export` writes, and cuts them into batches."""

import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor

Indexes = npt.NDArray[np.int64]
POOL = 32
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


@dataclass
class Batch:
    """The rows of several groups, one after another."""

    ids: Tensor
    """The ids of all rows, flat."""
    id_counts: Tensor
    numbers: Tensor
    labels: Tensor
    group: Tensor
    """The group of each row."""
    first: Tensor
    """The first row of each group."""
    weights: Tensor
    """The weight of each group."""
    origin: int
    """Zero for real updates, and another number for each set that only resembles them."""

    def by_group(self, values: Tensor, fill: float) -> Tensor:
        """One line for each group, padded with `fill`."""
        position = torch.arange(len(values), device=values.device) - self.first[self.group]
        table = values.new_full((len(self.first), int(position.max()) + 1), fill)
        return table.index_put((self.group, position), values)


def starts(counts: Indexes) -> Indexes:
    return np.cumsum(counts) - counts


def spans(first: Indexes, counts: Indexes) -> Indexes:
    """The indexes from each `first`, `counts` of them, one run after another."""
    return np.repeat(first - starts(counts), counts) + np.arange(counts.sum())


class Dataset:
    def __init__(self, folder: Path, origin: int = 0) -> None:
        self.origin = origin
        rows = np.fromfile(folder / "rows.bin", "<u4").reshape(-1, 3).astype(np.int64)
        groups = np.fromfile(folder / "groups.bin", "<f4").reshape(-1, 2)
        self.ids = np.fromfile(folder / "ids.bin", "<u2")
        self.id_counts, number_counts, self.labels = rows.T
        self.id_starts = starts(self.id_counts)
        self.numbers = np.zeros((len(rows), max(1, int(number_counts.max()))), np.float32)
        self.numbers[np.arange(self.numbers.shape[1]) < number_counts[:, None]] = np.fromfile(
            folder / "numbers.bin", "<f4"
        )
        self.sizes, self.weights = groups[:, 0].astype(np.int64), groups[:, 1]
        self.first_rows = starts(self.sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    def cut(self, size: int, shuffle: np.random.Generator, by_length: bool, share: float = 1) -> list[Indexes]:
        """The groups of each batch, for a random share of all groups."""
        order = shuffle.permutation(len(self))[: math.ceil(share * len(self))]
        if by_length:
            # Sorted within pools, so that each epoch still has other batches.
            lengths = self.id_counts[self.first_rows[order]]
            order = order[np.lexsort((lengths, np.arange(len(order)) // (POOL * size)))]
        return np.split(order, range(size, len(order), size))

    def batch(self, groups: Indexes, device: torch.device = DEVICE) -> Batch:
        sizes = self.sizes[groups]
        rows = spans(self.first_rows[groups], sizes)
        tensor = partial(torch.as_tensor, device=device)
        return Batch(
            ids=tensor(self.ids[spans(self.id_starts[rows], self.id_counts[rows])].astype(np.int64)),
            id_counts=tensor(self.id_counts[rows]),
            numbers=tensor(self.numbers[rows]),
            labels=tensor(self.labels[rows]).bool(),
            group=tensor(np.repeat(np.arange(len(groups)), sizes)),
            first=tensor(starts(sizes)),
            weights=tensor(self.weights[groups]),
            origin=self.origin,
        )
