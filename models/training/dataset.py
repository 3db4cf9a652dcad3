"""Reads the arrays that `docmend dataset export` writes, and cuts them into batches."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt
import torch
from torch import Tensor

Indexes = npt.NDArray[np.int64]
POOL = 32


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

    def by_group(self, values: Tensor, fill: float) -> Tensor:
        """One line for each group, padded with `fill`."""
        position = torch.arange(len(values)) - self.first[self.group]
        table = values.new_full((len(self.first), int(position.max()) + 1), fill)
        return table.index_put((self.group, position), values)


def starts(counts: Indexes) -> Indexes:
    return np.cumsum(counts) - counts


def spans(first: Indexes, counts: Indexes) -> Indexes:
    """The indexes from each `first`, `counts` of them, one run after another."""
    return np.repeat(first - starts(counts), counts) + np.arange(counts.sum())


class Dataset:
    def __init__(self, folder: Path) -> None:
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

    def batches(
        self, size: int, shuffle: np.random.Generator | None = None, by_length: bool = False
    ) -> Iterator[Batch]:
        order = np.arange(len(self)) if shuffle is None else shuffle.permutation(len(self))
        firsts = np.arange(0, len(self), size)
        if by_length and shuffle is not None:
            # Sorted within pools, so that each epoch still has other batches.
            lengths = self.id_counts[self.first_rows[order]]
            order = order[np.lexsort((lengths, np.arange(len(self)) // (POOL * size)))]
            firsts = shuffle.permutation(firsts)
        for start in firsts:
            groups = order[start : start + size]
            sizes = self.sizes[groups]
            rows = spans(self.first_rows[groups], sizes)
            yield Batch(
                ids=torch.from_numpy(self.ids[spans(self.id_starts[rows], self.id_counts[rows])].astype(np.int64)),
                id_counts=torch.from_numpy(self.id_counts[rows]),
                numbers=torch.from_numpy(self.numbers[rows]),
                labels=torch.from_numpy(self.labels[rows]).bool(),
                group=torch.from_numpy(np.repeat(np.arange(len(groups)), sizes)),
                first=torch.from_numpy(starts(sizes)),
                weights=torch.from_numpy(self.weights[groups]),
            )
