"""What the neural editor reads, and in which order. With a GPU, larger editors read it first and then teach it."""

from collections.abc import Sequence
from pathlib import Path

import torch

from .dataset import DEVICE, Dataset
from .editor import Editor, EditorSize
from .fit import HAS_BF16, SEED, Epoch, Schedule, fit

SETS = ("train", "siblings", "backwards")
# For each epoch, the share of each of those sets that it draws.
Course = Sequence[tuple[float, float, float]]

SHORT: Course = [(0, 0.5, 0), (0, 0, 1), (1, 0, 0), (1, 0, 0)]
FOR_TEACHERS: Course = [(0.5, 1, 0.5), (1, 1, 1), (1, 0.5, 0.5), (1, 0.1, 0.1)]
FOR_PUPIL: Course = [(1, 1, 1)] * 4 + [(1, 0.2, 0.2)] * 2
TEACHERS = (EditorSize(256, 6, 0.1), EditorSize(384, 6, 0.15))


def teach(editor: Editor, course: Course, sets: dict[str, Path], checkpoint: Path) -> Editor:
    data = [Dataset(sets[name], origin) for origin, name in enumerate(SETS)]
    epochs: list[Epoch] = [{one: share for one, share in zip(data, shares, strict=True) if share} for shares in course]
    batch, rate = 512 if DEVICE.type == "cuda" else 128, 4e-3 * (128 / editor.decoder.width) ** 0.5
    schedule = Schedule(batch, rate, 0.1, 3e-4, HAS_BF16, clip=3.0, by_length=True, muon=True)
    fit(editor, epochs, Dataset(sets["valid"]), schedule, checkpoint)
    return editor


def teacher(size: EditorSize, sets: dict[str, Path]) -> Editor:
    torch.manual_seed(SEED)
    editor, saved = Editor(size), sets["valid"] / f"teacher-{size.width}.weights"
    if not saved.exists():
        torch.save(teach(editor, FOR_TEACHERS, sets, saved.with_suffix(".checkpoint")).state_dict(), saved)
    editor.load_state_dict(torch.load(saved, DEVICE))
    return editor.to(DEVICE).eval()


def trained_editor(sets: dict[str, Path]) -> Editor:
    teachers = [teacher(size, sets) for size in TEACHERS if DEVICE.type == "cuda"]
    torch.manual_seed(SEED)
    course = FOR_PUPIL if teachers else SHORT
    return teach(Editor(EditorSize(), teachers), course, sets, sets["valid"] / "editor.checkpoint")
