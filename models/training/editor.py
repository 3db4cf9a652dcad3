"""The neural editor: an encoder over the part and the code change, and a decoder that points, copies and generates."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from .dataset import DEVICE, Batch
from .scorer import ByteTable, Scorer, save, shrink_layers

# These must match `src/propose/editor/neural`.
WORD_COLUMNS = 2
FEATURE_COLUMNS = 11
ACTIONS = 4
COLUMNS = FEATURE_COLUMNS + 1 + ACTIONS
STEP_COLUMNS = 4
WORDS = 3072
FEATURES = WORDS + 4096
LAST_FIXED = 512
# More than any source has.
ALL_ACTIONS = 832

HEADS = 4
REACH = 8
ORIGINS = 3
# Most scripts are short, so a CPU decodes a batch in lots by length, which end at these shares of it.
LOTS = (0.375, 0.75, 1.0) if DEVICE.type == "cpu" else (1.0,)
MASKED = -1e4
# For each token: the key and the value that the decoder attends to, the key that it points by, and the token itself.
MEMORY_PARTS = 4


@dataclass(frozen=True)
class EditorSize:
    width: int = 128
    depth: int = 4
    dropout: float = 0.1
    word_dropout: float = 0.15


def split(table: Tensor, parts: int, size: int) -> Tensor:
    """Cuts the last of three dimensions in two. `unflatten` would fix the other sizes in the exported graph."""
    return table.reshape(table.shape[0], -1, parts, size)


def attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor, width: int) -> Tensor:
    query, key, value = (split(part, HEADS, width // HEADS).transpose(1, 2) for part in (query, key, value))
    weights = (query * (width // HEADS) ** -0.5 @ key.transpose(2, 3) + bias).softmax(3)
    mixed: Tensor = (weights @ value).transpose(1, 2).flatten(2)
    return mixed


def offsets(rows: Tensor, columns: Tensor) -> Tensor:
    """How far each column lies from each row, as an index."""
    return (columns - rows.unsqueeze(-1)).clamp(-REACH, REACH) + REACH


def places(length: int, beside: Tensor) -> Tensor:
    return torch.arange(length, device=beside.device)


def rounded(length: int) -> int:
    """The CPU's kernels are compiled for each shape, so there must be few of those."""
    return -(-length // 4) * 4


def stack(batch: Batch, rows: Tensor, columns: int) -> Tensor:
    """These rows of the batch, each as a table, padded with zeros."""
    counts, starts = batch.id_counts[rows, None], (batch.id_counts.cumsum(0) - batch.id_counts)[rows, None]
    at = places(rounded(int(counts.max()) // columns) * columns, rows)
    return (batch.ids[(starts + at) % len(batch.ids)] * (at < counts)).view(len(rows), -1, columns)


class Thinning(nn.Dropout):
    """One mask for all of a sample's tokens, since a CPU is slow to draw random numbers."""

    def forward(self, tokens: Tensor) -> Tensor:
        return tokens * super().forward(torch.ones_like(tokens[:, :1])) if self.training and self.p else tokens


class Layer(nn.Module):
    """Self-attention that knows distances, and a feed-forward step."""

    def __init__(self, size: EditorSize) -> None:
        super().__init__()
        self.width = width = size.width
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.out = nn.Linear(width, width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )
        self.thin = Thinning(size.dropout)

    def mix(self, tokens: Tensor, bias: Tensor) -> Tensor:
        query, key, value = self.project(tokens).split(self.width, 2)
        mixed: Tensor = tokens + self.thin(self.out(attend(query, key, value, bias, self.width)))
        return mixed

    def refine(self, tokens: Tensor) -> Tensor:
        refined: Tensor = tokens + self.thin(self.feed(tokens))
        return refined


class Encoder(nn.Module):
    def __init__(self, size: EditorSize) -> None:
        super().__init__()
        width, self.word_dropout, self.thin = size.width, size.word_dropout, Thinning(size.dropout)
        self.origins = nn.Parameter(torch.zeros(ORIGINS, width))
        self.weight = nn.Parameter(0.1 * torch.randn(FEATURES, width))
        with torch.no_grad():
            # From near zero, so that a word which training seldom saw adds little.
            self.weight[:WORDS] *= 0.2
        self.table: ByteTable | None = None
        self.neighbours = nn.Linear(2 * width, width)
        # Each head starts with its own taste for near tokens and for other uses of the same word.
        distance = (torch.arange(2 * REACH + 1) - REACH).abs()
        self.near = nn.Parameter(-distance[:, None] * torch.tensor([0.8, 0.3, 0.0, 0.0]) / 4)
        self.same = nn.Parameter(torch.tensor([0.0, 0.0, 1.0, 0.0])[:, None, None])
        self.layers = nn.ModuleList(Layer(size) for _ in range(size.depth))
        self.memory = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, MEMORY_PARTS * width))

    def embed(self, features: Tensor) -> Tensor:
        if self.table is not None:
            vectors: Tensor = self.table(features).sum(2)
            return vectors
        if self.training:
            # A hidden word stands for the rare ones that other projects have.
            hidden = (torch.rand(features.shape[:2], device=features.device) < self.word_dropout)[:, :, None]
            features = features.masked_fill(hidden & (places(FEATURE_COLUMNS, features) < WORD_COLUMNS), 0)
        sums = functional.embedding_bag(features.flatten(0, 1), self.weight, mode="sum")
        return sums.view(*features.shape[:2], -1)

    def read(self, source: Tensor, origin: int = 0) -> Tensor:
        tokens, likeness = self.embed(source[:, :, :FEATURE_COLUMNS]), source[:, :, FEATURE_COLUMNS]
        if origin:
            tokens = tokens + self.origins[origin]
        tokens = self.thin(tokens) * (likeness > 0).float()[:, :, None]
        padded = functional.pad(tokens, (0, 0, 1, 1))
        tokens = tokens + self.neighbours(torch.cat([padded[:, :-2], padded[:, 2:]], 2))
        at = places(source.shape[1], source)
        is_same = (likeness[:, None, :, None] == likeness[:, None, None, :]).float()
        bias = 4 * (functional.embedding(offsets(at, at), self.near).permute(2, 0, 1) + self.same * is_same)
        bias = bias + (likeness == 0).float()[:, None, None, :] * MASKED
        if torch.is_autocast_enabled(source.device.type):
            tokens, bias = tokens.bfloat16(), bias.bfloat16()
        for layer in self.layers:
            assert isinstance(layer, Layer)
            tokens = layer.refine(layer.mix(tokens, bias))
        memory: Tensor = self.memory(tokens)
        return memory

    def forward(self, source: Tensor) -> Tensor:
        return self.read(source[None])[0]


class Decoder(nn.Module):
    def __init__(self, size: EditorSize) -> None:
        super().__init__()
        self.width = width = size.width
        self.words, self.kinds = nn.Embedding(LAST_FIXED + 2, width), nn.Embedding(4, width)
        nn.init.normal_(self.words.weight, std=0.3)
        self.inputs = nn.Linear(3 * width, width)
        self.near = nn.Parameter(torch.zeros(2 * REACH + 1, HEADS))
        self.layer = Layer(size)
        self.ask = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width))
        self.heard = nn.Linear(width, width)
        self.norm = nn.Sequential(nn.LayerNorm(width), nn.Dropout(size.dropout))
        self.generate = nn.Linear(width, LAST_FIXED)
        self.point = nn.Linear(width, ACTIONS * width)
        self.gates = nn.Linear(width, 6 * ACTIONS)
        self.by_offset = nn.Parameter(torch.zeros(4 * (2 * REACH + 1), ACTIONS))

    def decode(self, source: Tensor, states: Tensor, memory: Tensor) -> Tensor:
        """The logits of each step's slots: the fixed actions, then those of each token."""
        key, value, pointed, tokens = torch.split(memory, self.width, 2)
        actions, is_padding = source[:, :, -ACTIONS:], source[:, :, FEATURE_COLUMNS] == 0
        previous, kind, cursor, last_word = states.unbind(2)
        at, step = places(source.shape[1], source), places(states.shape[1], source)
        copies = actions[:, None, :, 2]

        def average(chosen: Tensor) -> Tensor:
            total: Tensor = chosen @ tokens
            return total / (chosen.sum(2, keepdim=True) + 1e-3)

        is_cursor = (cursor[:, :, None] == at).float()
        is_last = ((last_word[:, :, None] == copies) & (copies > 0)).float()
        is_chosen = (previous[:, :, None, None] == actions[:, None]) & (actions[:, None] > 0)
        is_chosen = is_chosen.float().amax(3)
        hidden = self.inputs(torch.cat([average(is_chosen), average(is_cursor), average(is_last)], 2))
        hidden = hidden + self.words(last_word.clamp(max=LAST_FIXED + 1)) + self.kinds(kind)

        is_ahead = (step[None, :] > step[:, None]).float()
        near = functional.embedding(offsets(step, step), self.near).permute(2, 0, 1)
        hidden = self.layer.mix(hidden, 4 * near + is_ahead * MASKED)
        mask = is_padding.float()[:, None, None, :] * MASKED
        heard = self.heard(attend(self.ask(hidden), key, value, mask, self.width))
        hidden = self.norm(self.layer.refine(hidden + heard))

        queries = self.point(hidden).reshape(hidden.shape[0], -1, self.width) * self.width**-0.5
        pointing = split(queries @ pointed.transpose(1, 2), ACTIONS, source.shape[1]).transpose(2, 3)
        # What a copying network would take long to find: a phrase goes on, fits the next word, or is used up.
        is_next = ((is_cursor * copies.float()).sum(2, keepdim=True) == copies.float()).float()
        hints = [
            is_last,
            functional.pad(is_last, (1, 0))[:, :, :-1],
            is_next,
            functional.pad(is_next, (0, 1))[:, :, 1:],
            ((1 - is_ahead) @ is_chosen).clamp(max=1).float(),
            torch.ones_like(is_last),
        ]
        hinted = torch.stack(hints, 3) @ split(self.gates(hidden), len(hints), ACTIONS)
        by_offset = functional.embedding(offsets(cursor, at) + kind[:, :, None] * (2 * REACH + 1), self.by_offset)
        slots = pointing + 2 * hinted + 8 * by_offset + (actions[:, None] == 0).float() * MASKED
        return torch.cat([self.generate(hidden).float(), slots.flatten(2)], 2)

    def forward(self, source: Tensor, states: Tensor, memory: Tensor) -> Tensor:
        """One source, and several scripts for it."""
        return self.decode(source[None], states.reshape(states.shape[0], -1, STEP_COLUMNS), memory[None]).softmax(2)


class Editor(Scorer):
    """A group is a source and the developer's script. Its score is the log of that script's chance."""

    def __init__(self, size: EditorSize, teachers: Sequence["Editor"] = (), trust: float = 0.7) -> None:
        """In training, `trust` of each step's target is what the `teachers` expect, and the rest is the script's."""
        super().__init__()
        self.encoder, self.decoder = Encoder(size), Decoder(size)
        self.teachers, self.trust = list(teachers), trust

    def score(self, batch: Batch) -> Tensor:
        lengths, order = (batch.id_counts[1::2] // (STEP_COLUMNS + 1)).sort()
        source, steps = stack(batch, 2 * order, COLUMNS), stack(batch, 2 * order + 1, STEP_COLUMNS + 1)
        ends = sorted({int(share * len(order)) for share in LOTS} - {0})
        cuts = [(slice(start, end), rounded(int(lengths[end - 1]))) for start, end in pairwise((0, *ends))]
        chances, actions = self.chances(source, steps[:, :, :-1], cuts, batch.origin), steps[:, :, -1:]
        logs = (chances + 1e-9).log()
        scores = logs.gather(2, actions).squeeze(2)
        if self.training and self.teachers:
            with torch.no_grad():
                expected = [teacher.chances(source, steps[:, :, :-1], cuts, batch.origin) for teacher in self.teachers]
            scores = scores.lerp((torch.stack(expected).mean(0) * logs).sum(2), self.trust)
        return (scores * (actions[:, :, 0] > 0))[order.argsort()]

    def chances(self, source: Tensor, states: Tensor, cuts: list[tuple[slice, int]], origin: int) -> Tensor:
        """Of every action at every step. Each cut is a lot, and the length of its longest script."""
        memory = self.encoder.read(source, origin)
        lots = [self.decoder.decode(source[lot], states[lot, :steps], memory[lot]) for lot, steps in cuts]
        by_slot = torch.cat([functional.pad(lot.softmax(2), (0, 0, 0, states.shape[1] - lot.shape[1])) for lot in lots])
        fixed = (places(LAST_FIXED, source) + 1).expand(len(source), -1)
        actions = torch.cat([fixed, source[:, :, -ACTIONS:].flatten(1)], 1)[:, None, :].expand_as(by_slot)
        return by_slot.new_zeros(*states.shape[:2], ALL_ACTIONS).scatter_add(2, actions, by_slot)

    def loss(self, batch: Batch, scores: Tensor) -> Tensor:
        """A long edit is mostly prose that nothing foretells, so each of its steps counts for less."""
        lengths = batch.id_counts[1::2] / (STEP_COLUMNS + 1)
        return -(scores.sum(1) * batch.weights * (4 / lengths).clamp(max=1).sqrt()).sum() / batch.weights.sum()

    def count_right(self, batch: Batch, scores: Tensor) -> float:
        return float((scores.exp().amin(1) > 0.5).sum())

    def export(self, example: Batch, path: Path) -> None:
        """Two files, so that the encoder runs once for all steps of a search."""
        self.encoder.table = ByteTable(self.encoder.weight)
        shrink_layers(self)
        source = example.ids[: int(example.id_counts[0])].view(-1, COLUMNS)
        states = torch.ones(3, 2 * STEP_COLUMNS, dtype=torch.int64)
        inputs = {"source": source, "states": states, "memory": self.encoder.eval()(source)}
        save(self.encoder, {"source": source}, ("memory",), path.with_name("editor-encoder.onnx"))
        save(self.decoder, inputs, ("chances",), path)
