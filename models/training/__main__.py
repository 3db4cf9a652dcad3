"""Trains every model again: `python -m training CLONES WORK`, from the `models` folder.

A step whose output is in WORK is not run again, so a run that was stopped goes on where it was.
"""

import argparse
import csv
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from .networks import RankerSize, train

MODELS = Path(__file__).resolve().parent.parent
SPLITS = ("train", "valid")


class Pipeline:
    def __init__(self, docmend: str, work: Path, size: RankerSize) -> None:
        self.docmend, self.work, self.size = docmend, work, size
        self.models = work / "models"
        self.models.mkdir(parents=True, exist_ok=True)

    def dataset(self, arguments: Sequence[str | Path], out: Path, *, is_folder: bool = False) -> Path:
        """Runs `docmend dataset` with the models that are trained so far."""
        if not out.exists():
            print(f"making {out.name}", flush=True)
            out.parent.mkdir(exist_ok=True)
            partial = out.with_name(f"{out.name}.partial")
            command = [self.docmend, "dataset", "--offline", "--models", self.models, *arguments]
            if is_folder:
                subprocess.run([*command, "--out", partial], check=True)
            else:
                with partial.open("wb") as file:
                    subprocess.run(command, stdout=file, check=True)
            partial.rename(out)
        return out

    def mine(self, clones: Path) -> dict[str, list[Path]]:
        """The samples of each split, those among them that can train the detector, the siblings and the summaries."""
        found: dict[str, list[Path]] = defaultdict(list)
        with (MODELS / "repositories.tsv").open() as table:
            for row in csv.DictReader(table, delimiter="\t"):
                name, split, is_whole = row["repository"].replace("/", "+"), row["split"], row["mined"] == "all"
                out, clone = self.work / "samples" / f"{name}.jsonl", clones / name
                if not out.exists() and not clone.exists():
                    url = f"https://github.com/{row['repository']}"
                    subprocess.run(["git", "clone", "--bare", url, clone], check=True)
                source: list[str | Path] = [clone, "--head", row["commit"]]
                if split == "train":
                    found["siblings"].append(self.dataset(["siblings", *source], self.work / "siblings" / out.name))
                summaries = self.dataset(["summaries", *source], self.work / "summaries" / out.name)
                found[f"summaries {split}"].append(summaries)
                found[split].append(self.dataset(["mine", *source, *([] if is_whole else ["--updated"])], out))
                if is_whole:
                    found[f"whole {split}"].append(out)
        return found

    def network(self, name: str, stage: str, inputs: dict[str, list[Path]]) -> None:
        out = self.models / f"{name}.onnx"
        if not out.exists():
            sets = {
                split: self.dataset(["export", stage, *files], self.work / f"{stage}.{split}", is_folder=True)
                for split, files in inputs.items()
            }
            train(name, sets, out, self.size)

    def run(self, clones: Path) -> None:
        samples = self.mine(clones)
        candidates = ["--candidates", str(MODELS / "llm-candidates.jsonl")]
        updates = {
            split: [self.dataset(["updates", *candidates, *samples[split]], self.work / f"{split}.jsonl")]
            for split in SPLITS
        }
        self.dataset(["patterns", *updates["train"]], self.models / "patterns.tsv")
        self.dataset(["word-map", *updates["train"]], self.models / "word-map.tsv")
        self.dataset(["lexicon", *updates["train"]], self.models / "lexicon.tsv")
        if self.size.embeddings:
            from huggingface_hub import hf_hub_download

            shutil.copy(hf_hub_download(self.size.embeddings, "tokenizer.json"), self.models)
        self.network("shortlist", "shortlist", updates)
        self.network("detector", "detector", {split: samples[f"whole {split}"] for split in SPLITS})
        self.network("cuprank", "cuprank", updates)
        backwards = self.dataset(["updates", "--backwards", *samples["train"]], self.work / "backwards.jsonl")
        self.network("editor-decoder", "editor", updates | {"siblings": samples["siblings"], "backwards": [backwards]})
        self.network("stylist", "stylist", updates)
        # The judge learns from the validation projects, which no other network has seen.
        self.network("judge", "judge", {"valid": updates["valid"]})
        self.network("ensum", "ensum", {split: samples[f"summaries {split}"] for split in SPLITS})
        self.network("ranknet", "cuprank", updates)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("clones", type=Path, help="holds a clone named OWNER+NAME of each repository, or gets one")
    parser.add_argument("work", type=Path, help="gets the data, and the models in its folder `models`")
    parser.add_argument("--docmend", default="docmend", help="the binary that makes the inputs")
    for setting in ("width", "depth", "heads", "epochs"):
        parser.add_argument(f"--{setting}", type=int, default=getattr(RankerSize, setting), help="of CupRank")
    parser.add_argument("--embeddings", help="a Hugging Face model for CupRank, such as microsoft/codebert-base")
    args = parser.parse_args()
    size = RankerSize(args.width, args.depth, args.heads, args.epochs, args.embeddings)
    Pipeline(args.docmend, args.work.resolve(), size).run(args.clones)


main()
