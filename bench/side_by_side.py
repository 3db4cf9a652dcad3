"""Times docmend beside its peers, as whole processes, on a repository that you name.

The repository is only read: all work is done in a temporary clone.
"""

import argparse
import os
import re
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

CHECKSTYLE_RULES = """<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
  "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
<property name="haltOnException" value="false"/>
<module name="TreeWalker"><module name="JavadocMethod"/></module></module>
"""
COMMITS = 50
MANY_FILES = 1000
# The type changes from the one that the sentence names, so the detector and the ranker both run.
RANKED = "class Ranked {{\n  /** Returns a {} of the open orders. */\n  {} open() {{ return orders; }}\n}}\n"


@dataclass(frozen=True)
class Cost:
    seconds: float
    mib: float

    def __str__(self) -> str:
        return f"{1000 * self.seconds:.1f} ms, {self.mib:.0f} MiB"


class Bench:
    def __init__(self, clone: Path, docmend: str, checkstyle: str) -> None:
        self.clone, self.docmend = clone, docmend
        rules = clone.parent / "checkstyle.xml"
        rules.write_text(CHECKSTYLE_RULES)
        self.checkstyle = [*shlex.split(checkstyle), "-c", str(rules)]
        # Its exit code counts violations, so only its report shows that it runs at all.
        (clone.parent / "Probe.java").write_text("class Probe {}\n")
        probe = subprocess.run([*self.checkstyle, clone.parent / "Probe.java"], capture_output=True, text=True)
        if "Audit done" not in probe.stdout:
            raise RuntimeError(f"Checkstyle does not run: {probe.stderr}")

    def git(self, *args: str) -> list[str]:
        return subprocess.check_output(["git", *args], cwd=self.clone, text=True).splitlines()

    def install(self) -> None:
        subprocess.run([self.docmend, "install"], cwd=self.clone, check=True, stdout=subprocess.DEVNULL)

    def seconds(self, command: Sequence[str], runs: int) -> float:
        times = []
        for _ in range(runs):
            start = time.perf_counter()
            done = subprocess.run(command, cwd=self.clone, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            times.append(time.perf_counter() - start)
            if self.docmend in command and done.returncode not in (0, 1):
                raise RuntimeError(done.stderr.decode())
        return statistics.median(times)

    def measure(self, command: Sequence[str], runs: int = 1) -> Cost:
        """GNU time reads the peak; a child of this process would start with all of Python's memory."""
        peak = self.clone.parent / "peak"
        under_time = self.seconds(["time", "-q", "-f", "%M", "-o", str(peak), *command], 1)
        return Cost(self.seconds(command, runs) if runs > 1 else under_time, int(peak.read_text()) / 1024)

    def staged(self) -> tuple[Cost, Cost]:
        """docmend and Checkstyle on what is staged."""
        files = self.git("diff", "--cached", "--name-only", "--diff-filter=d", "--", "*.java")
        return self.measure([self.docmend, "check", "--offline"], runs=5), self.measure([*self.checkstyle, *files])

    def commits(self) -> None:
        found = self.git("log", f"-{COMMITS}", "--no-merges", "--diff-filter=AM", "--format=%H", "--", "*.java")
        # Whoever made these commits had the hook before the first.
        self.git("checkout", "-qf", f"{found[-1]}^")
        self.install()
        costs = []
        for commit in reversed(found):
            self.git("checkout", "-qf", commit)
            self.git("reset", "-q", "--soft", "HEAD^")
            costs.append(self.staged())
        speeds = [theirs.seconds / ours.seconds for ours, theirs in costs]
        ours, theirs = (statistics.median(pair[side].seconds for pair in costs) for side in (0, 1))
        memory = [ours.mib / theirs.mib for ours, theirs in costs]
        print(f"check, {len(costs)} commits: median {statistics.median(speeds):.0f}x faster than Checkstyle", end=" ")
        print(f"({1000 * ours:.1f} ms against {1000 * theirs:.0f} ms), slowest {min(speeds):.0f}x,", end=" ")
        print(f"{statistics.median(memory):.0%} of its memory, at most {max(memory):.0%}")

    def ranker(self) -> None:
        for what, name, old, new in (
            ("the ranker", "List", "List<Order>", "Set<Order>"),
            ("the ranker and a search for supertypes", "ListBook", "ListBook", "SetBook"),
        ):
            self.stage(*({"Ranked.java": RANKED.format(name, ty)} for ty in (old, new)))
            self.report(f"check, with {what}", *self.staged(), "Checkstyle")

    def no_java(self) -> None:
        self.stage({"notes.txt": "old"}, {"notes.txt": "new"})
        peer = self.measure(["git", "diff", "--cached"], runs=50)
        self.report("check, no Java staged", self.measure([self.docmend, "check"], runs=50), peer, "git diff --cached")

    def many_files(self) -> None:
        """Each file gets a new statement in its first method."""
        method = re.compile(rb"(\n\s+(?:public|protected|private) [\w<>\[\] ]+ \w+\([^;{=()]*\)\s*\{)")
        paths = [self.clone / name for name in self.git("ls-files", "*.java")]
        for path in [path for path in paths if method.search(path.read_bytes())][:MANY_FILES]:
            path.write_bytes(method.sub(rb"\1 trace();", path.read_bytes(), count=1))
        self.git("add", "-u")
        self.report(f"check, {len(self.git('diff', '--cached', '--name-only'))} files", *self.staged(), "Checkstyle")

    def history(self) -> None:
        peer = self.measure(["git", "log", "-p", "--", "*.java"])
        for command in ("audit", "learn"):
            self.report(command, self.measure([self.docmend, command]), peer, "git log -p")

    def growth(self) -> None:
        def source(methods: int, statements: int, name: str) -> str:
            body = "".join(f"    total += weigh({name}, {step});\n" for step in range(statements))
            member = "  /** @param size how much */\n  void grow{0}(int {1}) {{\n{2}  }}\n"
            return "class Pool {\n" + "".join(member.format(at, name, body) for at in range(methods)) + "}\n"

        def cost(files: int, methods: int, statements: int) -> Cost:
            paths = [f"grown/p{at}/Pool.java" for at in range(files)]
            self.stage(*(dict.fromkeys(paths, source(methods, statements, name)) for name in ("size", "extra")))
            return self.measure([self.docmend, "check", "--offline"], runs=3)

        shapes: dict[str, Callable[[int], Cost]] = {
            "files": lambda times: cost(200 * times, 10, 5),
            "methods in a file": lambda times: cost(1, 1000 * times, 5),
            "length of a method": lambda times: cost(1, 1, 5000 * times),
        }
        for name, shape in shapes.items():
            small, large = shape(1), shape(10)
            print(f"ten times the {name}: {large.seconds / small.seconds:.1f}x the time,", end=" ")
            print(f"{large.mib / small.mib:.1f}x the memory ({large})")

    def others(self) -> None:
        updates = self.clone.parent / "updates.jsonl"
        mine = f"{self.docmend} dataset mine . --since '3 years ago' | {self.docmend} dataset updates - > {updates}"
        subprocess.run(mine, cwd=self.clone, shell=True, check=True)
        print(f"{len(updates.read_bytes().splitlines())} updates for suggest and eval")
        commands = (["suggest", str(updates)], ["eval", str(updates)], ["describe"], ["eval", "--replay"])
        for command in commands:
            print(f"{' '.join(command).replace(str(updates), 'FILE')}: {self.measure([self.docmend, *command])}")

    def stage(self, *versions: dict[str, str]) -> None:
        """Commits the first version of some files, and stages the second."""
        for number, files in enumerate(versions):
            for name, text in files.items():
                (self.clone / name).parent.mkdir(parents=True, exist_ok=True)
                (self.clone / name).write_text(text)
            self.git("add", "-f", *files)
            if number == 0:
                self.git("-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-qnm", "before")

    @staticmethod
    def report(name: str, ours: Cost, theirs: Cost, peer: str) -> None:
        speed = theirs.seconds / ours.seconds
        verdict = f"{speed:.1f}x faster than" if speed > 1 else f"{1 / speed:.1f}x the time of"
        print(f"{name}: {verdict} {peer} ({ours} against {theirs})")


def main() -> None:
    parts = ("commits", "ranker", "no_java", "many_files", "history", "growth", "others")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--docmend", default="target/release/docmend")
    parser.add_argument("--checkstyle", default="checkstyle", help="the command that starts Checkstyle")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, "clone")
        subprocess.run(["git", "clone", "-q", "--shared", "-c", "gc.auto=0", args.repository, clone], check=True)
        bench = Bench(clone, os.path.abspath(args.docmend), args.checkstyle)
        (head,) = bench.git("rev-parse", "HEAD")
        for part in args.only:
            bench.git("checkout", "-qf", head)
            bench.install()
            getattr(bench, part)()


if __name__ == "__main__":
    main()
