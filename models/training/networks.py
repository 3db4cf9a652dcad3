"""The size and the schedule of each network, and the step that trains one."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from .cuprank import CupRank, RankNet
from .dataset import Dataset
from .editor import Editor
from .ensum import Ensum
from .fit import SEED, Schedule, fit
from .judge import Judge
from .scorer import Scorer
from .sparse import Detector, FeatureNetwork
from .stylist import Stylist

# Sets that only resemble updates. A network reads each that it has once, before the real ones.
PRELUDE = ("siblings", "backwards")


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


def build(name: str, data: Dataset, size: RankerSize) -> tuple[Scorer, int, Schedule]:
    """The network, its number of epochs, and its schedule."""
    has_bf16 = torch.cpu._is_avx512_bf16_supported()
    sequences = Schedule(64, 0.2 / size.width, 0.05, half_precision=has_bf16, muon=True)
    match name:
        case "detector":
            return Detector(16, 64, 0.1), 2, Schedule(512, 1e-2, 0.2, 1e-4)
        case "shortlist":
            return FeatureNetwork(32, 128, 0.25), 5, Schedule(256, 1e-2, 0.3, 5e-4, muon=True)
        case "editor-decoder":
            return Editor(), 3, Schedule(128, 4e-3, 0.1, 3e-4, has_bf16, clip=3.0, by_length=True, muon=True)
        case "cuprank":
            return CupRank(size.width, size.depth, size.heads, token_vectors(size.embeddings)), size.epochs, sequences
        case "ranknet":
            return RankNet(size.width, token_vectors(size.embeddings)), size.epochs, sequences
        case "stylist":
            return Stylist(data.numbers.shape[1]), 8, Schedule(128, 1e-2, 0.1, 1e-3)
        case "ensum":
            return Ensum(data.numbers.shape[1]), 12, Schedule(512, 1e-2, 0.05)
        case "judge":
            return Judge(data.numbers.shape[1]), 3, Schedule(128, 5e-3, 0.1, 1e-3)
    raise ValueError(f"there is no network named {name}")


def train(name: str, sets: dict[str, Path], out: Path, size: RankerSize) -> None:
    """Learns from the set `train`, or else from `valid`."""
    torch.manual_seed(SEED)
    data = {split: Dataset(folder) for split, folder in sets.items()}
    main = data.get("train", data["valid"])
    model, count, schedule = build(name, main, size)
    epochs = [data[split] for split in PRELUDE if split in data] + [main] * count
    fit(model, epochs, data["valid"], schedule, sets["valid"] / f"{name}.checkpoint")
    model.export(next(main.batches(1)), out)
