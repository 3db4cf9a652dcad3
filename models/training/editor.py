"""The neural editor: an encoder over the part and the code change, and a decoder that points, copies and generates."""

from itertools import pairwise
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from .dataset import Batch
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

WIDTH = 128
HEADS = 4
DEPTH = 4
REACH = 8
WORD_DROPOUT = 0.15
DROPOUT = 0.1
# Most scripts are short, so a batch is decoded in lots by length, which end at these shares of it.
LOTS = (0.375, 0.75, 1.0)
MASKED = -1e4
# For each token: the key and the value that the decoder attends to, the key that it points by, and the token itself.
MEMORY_PARTS = 4


def split(table: Tensor, parts: int, size: int) -> Tensor:
    """Cuts the last of three dimensions in two. `unflatten` would fix the other sizes in the exported graph."""
    return table.reshape(table.shape[0], -1, parts, size)


def attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    query, key, value = (split(part, HEADS, WIDTH // HEADS).transpose(1, 2) for part in (query, key, value))
    weights = (query * (WIDTH // HEADS) ** -0.5 @ key.transpose(2, 3) + bias).softmax(3)
    mixed: Tensor = (weights @ value).transpose(1, 2).flatten(2)
    return mixed


def thin(tokens: Tensor, is_training: bool) -> Tensor:
    """Dropout with one mask for all of a sample's tokens, since a CPU is slow to draw random numbers."""
    return tokens * functional.dropout(tokens.new_ones(len(tokens), 1, WIDTH), DROPOUT) if is_training else tokens


def offsets(rows: Tensor, columns: Tensor) -> Tensor:
    """How far each column lies from each row, as an index."""
    return (columns - rows.unsqueeze(-1)).clamp(-REACH, REACH) + REACH


def places(length: int) -> Tensor:
    return torch.arange(length)


def rounded(length: int) -> int:
    """The CPU's kernels are compiled for each shape, so there must be few of those."""
    return -(-length // 4) * 4


def stack(rows: list[Tensor]) -> Tensor:
    table = nn.utils.rnn.pad_sequence(rows, batch_first=True)
    return functional.pad(table, (0, 0, 0, rounded(table.shape[1]) - table.shape[1]))


class Layer(nn.Module):
    """Self-attention that knows distances, and a feed-forward step."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.out = nn.Linear(WIDTH, WIDTH)
        self.feed = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH)
        )

    def mix(self, tokens: Tensor, bias: Tensor) -> Tensor:
        query, key, value = self.project(tokens).split(WIDTH, 2)
        return tokens + thin(self.out(attend(query, key, value, bias)), self.training)

    def refine(self, tokens: Tensor) -> Tensor:
        return tokens + thin(self.feed(tokens), self.training)


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.weight = nn.Parameter(0.1 * torch.randn(FEATURES, WIDTH))
        with torch.no_grad():
            # From near zero, so that a word which training seldom saw adds little.
            self.weight[:WORDS] *= 0.2
        self.table: ByteTable | None = None
        self.neighbours = nn.Linear(2 * WIDTH, WIDTH)
        # Each head starts with its own taste for near tokens and for other uses of the same word.
        distance = (torch.arange(2 * REACH + 1) - REACH).abs()
        self.near = nn.Parameter(-distance[:, None] * torch.tensor([0.8, 0.3, 0.0, 0.0]) / 4)
        self.same = nn.Parameter(torch.tensor([0.0, 0.0, 1.0, 0.0])[:, None, None])
        self.layers = nn.ModuleList(Layer() for _ in range(DEPTH))
        self.memory = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, MEMORY_PARTS * WIDTH))

    def embed(self, features: Tensor) -> Tensor:
        if self.table is not None:
            vectors: Tensor = self.table(features).sum(2)
            return vectors
        if self.training:
            # A hidden word stands for the rare ones that other projects have.
            hidden = (torch.rand(features.shape[:2]) < WORD_DROPOUT)[:, :, None]
            features = features.masked_fill(hidden & (places(FEATURE_COLUMNS) < WORD_COLUMNS), 0)
        sums = functional.embedding_bag(features.flatten(0, 1), self.weight, mode="sum")
        return sums.view(len(features), -1, WIDTH)

    def read(self, source: Tensor) -> Tensor:
        tokens, likeness = self.embed(source[:, :, :FEATURE_COLUMNS]), source[:, :, FEATURE_COLUMNS]
        tokens = thin(tokens, self.training) * (likeness > 0).float()[:, :, None]
        padded = functional.pad(tokens, (0, 0, 1, 1))
        tokens = tokens + self.neighbours(torch.cat([padded[:, :-2], padded[:, 2:]], 2))
        at = places(source.shape[1])
        is_same = (likeness[:, None, :, None] == likeness[:, None, None, :]).float()
        bias = 4 * (functional.embedding(offsets(at, at), self.near).permute(2, 0, 1) + self.same * is_same)
        bias = bias + (likeness == 0).float()[:, None, None, :] * MASKED
        if torch.is_autocast_enabled("cpu"):
            tokens, bias = tokens.bfloat16(), bias.bfloat16()
        for layer in self.layers:
            assert isinstance(layer, Layer)
            tokens = layer.refine(layer.mix(tokens, bias))
        memory: Tensor = self.memory(tokens)
        return memory

    def forward(self, source: Tensor) -> Tensor:
        return self.read(source[None])[0]


class Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words, self.kinds = nn.Embedding(LAST_FIXED + 2, WIDTH), nn.Embedding(4, WIDTH)
        nn.init.normal_(self.words.weight, std=0.3)
        self.inputs = nn.Linear(3 * WIDTH, WIDTH)
        self.near = nn.Parameter(torch.zeros(2 * REACH + 1, HEADS))
        self.layer = Layer()
        self.ask = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH))
        self.heard = nn.Linear(WIDTH, WIDTH)
        self.norm = nn.Sequential(nn.LayerNorm(WIDTH), nn.Dropout(0.1))
        self.generate = nn.Linear(WIDTH, LAST_FIXED)
        self.point = nn.Linear(WIDTH, ACTIONS * WIDTH)
        self.gates = nn.Linear(WIDTH, 6 * ACTIONS)
        self.by_offset = nn.Parameter(torch.zeros(4 * (2 * REACH + 1), ACTIONS))

    def decode(self, source: Tensor, states: Tensor, memory: Tensor) -> Tensor:
        """The logits of each step's slots: the fixed actions, then those of each token."""
        key, value, pointed, tokens = torch.split(memory, WIDTH, 2)
        actions, is_padding = source[:, :, -ACTIONS:], source[:, :, FEATURE_COLUMNS] == 0
        previous, kind, cursor, last_word = states.unbind(2)
        at, step = places(source.shape[1]), places(states.shape[1])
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
        hidden = self.norm(self.layer.refine(hidden + self.heard(attend(self.ask(hidden), key, value, mask))))

        queries = self.point(hidden).reshape(hidden.shape[0], -1, WIDTH)
        pointing = split(queries @ pointed.transpose(1, 2) * WIDTH**-0.5, ACTIONS, source.shape[1]).transpose(2, 3)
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

    def __init__(self) -> None:
        super().__init__()
        self.encoder, self.decoder = Encoder(), Decoder()

    def score(self, batch: Batch) -> Tensor:
        rows = batch.ids.split(batch.id_counts.tolist())  # type: ignore[no-untyped-call]
        lengths, order = (batch.id_counts[1::2] // (STEP_COLUMNS + 1)).sort()
        source = stack([rows[2 * at].view(-1, COLUMNS) for at in order.tolist()])
        steps = stack([rows[2 * at + 1].view(-1, STEP_COLUMNS + 1) for at in order.tolist()])
        ends = sorted({int(share * len(order)) for share in LOTS} - {0})
        sizes = [end - start for start, end in pairwise((0, *ends))]
        tables = (source, steps, self.encoder.read(source))
        lots = zip(*(torch.split(table, sizes) for table in tables), ends, strict=True)
        scores = []
        for sources, scripts, memory, end in lots:
            longest = rounded(int(lengths[end - 1]))
            scored = self.score_steps(sources, scripts[:, :longest], memory)
            scores.append(functional.pad(scored, (0, steps.shape[1] - longest)))
        return torch.cat(scores)[order.argsort()]

    def score_steps(self, source: Tensor, steps: Tensor, memory: Tensor) -> Tensor:
        logits = self.decoder.decode(source, steps[:, :, :-1], memory)
        fixed = (places(LAST_FIXED) + 1).expand(len(source), -1)
        is_right = torch.cat([fixed, source[:, :, -ACTIONS:].flatten(1)], 1)[:, None, :] == steps[:, :, -1:]
        chances = (logits.softmax(2) * is_right).sum(2)
        return (chances + 1e-9).log() * (steps[:, :, -1] > 0)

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
