"""CupRank, from sections IV-D and IV-E of the LLMCup paper, and RankNet, the baseline that it is compared with."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .dataset import Batch
from .scorer import ByteTable, Scorer

# These must match `src/rank/edit_tokens.rs`.
CODE_TOKENS = 56
COMMENT_TOKENS = 40
HASHED_VOCABULARY = 4096
EDITS = 7
ECHOES = 64

TEMPERATURE = 0.07
MASKED = -1e4


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.size = heads, width // heads
        self.query, self.key, self.value, self.out = (nn.Linear(width, width) for _ in range(4))

    def forward(self, asking: Tensor, asked: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (
            part.unflatten(2, (self.heads, self.size)).transpose(1, 2)
            for part in (self.query(asking), self.key(asked), self.value(asked))
        )
        weights = (query @ key.transpose(2, 3) * self.size**-0.5 + mask[:, None, None, :]).softmax(3)
        mixed: Tensor = self.out((weights @ value).transpose(1, 2).flatten(2))
        return mixed


class Layer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.attention_norm, self.attention = nn.LayerNorm(width), Attention(width, heads)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, width)
        )

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        normed = self.attention_norm(tokens)
        tokens = tokens + self.attention(normed, normed, mask)
        refined: Tensor = tokens + self.feed(tokens)
        return refined


class Encoder(nn.Module):
    """Cross-attention with a residual, a Transformer encoder, max-pooling and a projection."""

    def __init__(self, width: int, depth: int, heads: int) -> None:
        super().__init__()
        self.cross = Attention(width, heads)
        self.layers = nn.ModuleList(Layer(width, heads) for _ in range(depth))
        self.projection = nn.Linear(width, width)

    def forward(self, tokens: Tensor, mask: Tensor, other: Tensor, other_mask: Tensor) -> Tensor:
        tokens = tokens + self.cross(tokens, other, other_mask)
        for layer in self.layers:
            tokens = layer(tokens, mask)
        return functional.normalize(self.projection((tokens + mask[:, :, None]).amax(1)).float(), dim=1)


class EditTokenScorer(Scorer):
    """Embeds both sequences. `pretrained` is a frozen table of token vectors, such as CodeBERT's."""

    has_context_row = False

    def __init__(self, width: int, pretrained: Tensor | None) -> None:
        super().__init__()
        table = 0.1 * torch.randn(HASHED_VOCABULARY, width) if pretrained is None else pretrained
        self.tokens: nn.Module = nn.Embedding.from_pretrained(table, freeze=pretrained is not None)  # type: ignore[no-untyped-call]
        self.fit = nn.Identity() if table.shape[1] == width else nn.Linear(table.shape[1], width)
        # Adding a vector for each value is the same as appending it one-hot and projecting.
        self.edits, self.echoes = nn.Embedding(EDITS, width), nn.Embedding(ECHOES, width)
        self.positions = nn.Parameter(0.1 * torch.randn(CODE_TOKENS + COMMENT_TOKENS, width))

    def embed(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """The vectors, and a mask to add to scores."""
        words, edits, echoes = ids.reshape(-1, 3, CODE_TOKENS + COMMENT_TOKENS).unbind(1)
        vectors = self.fit(self.tokens(words)) + 0.3 * (self.edits(edits) + self.echoes(echoes)) + self.positions
        return vectors, (edits == 0).float() * MASKED

    def score(self, batch: Batch) -> Tensor:
        scores: Tensor = self(batch.ids, batch.numbers)[0]
        return scores

    def shrink(self) -> None:
        self.tokens = ByteTable(self.tokens.get_parameter("weight"))


class CupRank(EditTokenScorer):
    outputs = ("scores", "embeddings")

    def __init__(self, width: int, depth: int, heads: int, pretrained: Tensor | None = None) -> None:
        super().__init__(width, pretrained)
        self.code, self.comment = Encoder(width, depth, heads), Encoder(width, depth, heads)

    def forward(self, ids: Tensor, numbers: Tensor) -> tuple[Tensor, Tensor]:
        """The cosines, and the code change's vectors, by which examples are found."""
        vectors, mask = self.embed(ids)
        code = vectors[:, :CODE_TOKENS], mask[:, :CODE_TOKENS]
        comment = vectors[:, CODE_TOKENS:], mask[:, CODE_TOKENS:]
        embeddings = self.code(*code, *comment)
        return (embeddings * self.comment(*comment, *code)).sum(1), embeddings

    def loss(self, batch: Batch, scores: Tensor) -> Tensor:
        return super().loss(batch, scores / TEMPERATURE)


class RankNet(EditTokenScorer):
    """Two dense layers on each token, max-pooling, and a pairwise loss. It sees only words, not edits."""

    def __init__(self, width: int, pretrained: Tensor | None = None) -> None:
        super().__init__(width, pretrained)
        self.dense = nn.Sequential(nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, 2 * width))
        self.out = nn.Linear(2 * width, 1)

    def forward(self, ids: Tensor, numbers: Tensor) -> tuple[Tensor]:
        words, edits, _ = ids.reshape(-1, 3, CODE_TOKENS + COMMENT_TOKENS).unbind(1)
        # An edit id above three marks a token of the new side.
        origins = self.edits((edits > 3).long())
        hidden = self.dense(self.fit(self.tokens(words)) + 0.3 * origins + self.positions)
        scores: Tensor = self.out((hidden + (edits == 0).float()[:, :, None] * MASKED).amax(1))
        return (scores.squeeze(1).float(),)

    def loss(self, batch: Batch, scores: Tensor) -> Tensor:
        right = batch.by_group(scores.masked_fill(~batch.labels, MASKED), MASKED).amax(1)[batch.group]
        return functional.softplus(scores - right)[~batch.labels].mean()
