"""The size and the schedule of each network, and the step that trains one."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from .cuprank import CupRank, RankNet
from .dataset import Dataset
from .editor import Editor
from .fit import SEED, Schedule, fit
from .judge import Judge
from .scorer import Scorer
from .sparse import Detector, FeatureNetwork


@dataclass(frozen=True)
class RankerSize:
    """The shipped size. The paper's is a width of 768 with CodeBERT's embeddings."""

    width: int = 48
    depth: int = 2
    heads: int = 2
    epochs: int = 2
    embeddings: str | None = None
    """A Hugging Face model whose token vectors and tokenizer to use, in place of hashed words."""


def token_vectors(name: str | None) -> Tensor | None:
    if name is None:
        return None
    from transformers import AutoModel

    vectors: Tensor = AutoModel.from_pretrained(name).get_input_embeddings().weight.detach()
    return vectors


def build(name: str, data: Dataset, size: RankerSize) -> tuple[Scorer, Schedule]:
    has_bf16 = torch.cpu._is_avx512_bf16_supported()
    sequences = Schedule(size.epochs, 32, 0.1 / size.width, 0.05, half_precision=has_bf16)
    match name:
        case "detector":
            return Detector(16, 64, 0.1), Schedule(2, 512, 1e-2, 0.2, 1e-4)
        case "shortlist":
            return FeatureNetwork(24, 64, 0.25), Schedule(4, 256, 1e-2, 0.3, 5e-4)
        case "editor-decoder":
            return Editor(), Schedule(7, 48, 3e-3, 0.25, 3e-4, half_precision=has_bf16, clip=3.0, by_length=True)
        case "cuprank":
            return CupRank(size.width, size.depth, size.heads, token_vectors(size.embeddings)), sequences
        case "ranknet":
            return RankNet(size.width, token_vectors(size.embeddings)), sequences
        case "judge":
            return Judge(data.numbers.shape[1]), Schedule(20, 128, 5e-3, 0.1)
    raise ValueError(f"there is no network named {name}")


def train(name: str, train_set: Path, valid_set: Path, out: Path, size: RankerSize) -> None:
    torch.manual_seed(SEED)
    data = Dataset(train_set)
    model, schedule = build(name, data, size)
    fit(model, data, Dataset(valid_set), schedule, train_set / f"{name}.checkpoint")
    model.export(next(data.batches(1)), out)
