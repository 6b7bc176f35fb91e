"""Reads what tercet_paper_study writes."""

from __future__ import annotations

import csv
from dataclasses import dataclass
from pathlib import Path

PROBLEMS = ("P1", "P2")
PRECISIONS = ("double", "float")
TIMED_PROBLEM = "P1"
KAHAN = " + Kahan"
HETEROGENEOUS = " heterogeneous"


@dataclass(frozen=True)
class Run:
    """One method on one right side. `chunks` and `words` are 0 where they do not apply."""

    space: str
    problem: str
    precision: str
    size: int
    method: str
    chunks: int
    words: int
    seconds: float
    error: float

    @property
    def gigabytes_per_second(self) -> float:
        word = 4 if self.precision == "float" else 8
        return self.words * word * (1 << self.size) / self.seconds / 1e9

    @property
    def has_square_chunks(self) -> bool:
        """Whether the chunks are about as many as their rows, as they are wherever errors are compared."""
        return self.chunks in (0, 1 << (self.size + 1) // 2)


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


class Measurements:
    """The runs in one folder, without those that were skipped or wrong."""

    def __init__(self, folder: Path) -> None:
        self.machine = {row["key"]: row["value"] for row in read_csv(folder / "machine.csv")}
        rows = read_csv(folder / "results.csv")
        self.left_out = [row for row in rows if row["status"] in ("skipped", "wrong")]
        self.runs = [
            Run(
                row["space"],
                row["problem"],
                row["precision"],
                int(row["log2_rows"]),
                row["method"],
                int(row["chunks"] or 0),
                int(row["words_per_row"] or 0),
                float(row["seconds"]),
                float(row["error"] or "nan"),
            )
            for row in rows
            if row["status"] == "ok"
        ]
        self.spaces = [space for space in ("host", "device") if self.select(space=space)]

    def select(self, **wanted: str | int) -> list[Run]:
        return [run for run in self.runs if all(getattr(run, key) == value for key, value in wanted.items())]

    def sizes(self, space: str) -> list[int]:
        return sorted({run.size for run in self.select(space=space)})

    def fastest(self, space: str, precision: str, size: int) -> dict[str, Run]:
        """Each method at its best chunk count."""
        best: dict[str, Run] = {}
        for run in self.select(space=space, problem=TIMED_PROBLEM, precision=precision, size=size):
            if run.method not in best or run.seconds < best[run.method].seconds:
                best[run.method] = run
        return best

    def errors(self, problem: str, precision: str, space: str) -> dict[str, dict[int, float]]:
        """By method and size. Every storage gives the same bits, so one stands for all, as "chunked"."""
        errors: dict[str, dict[int, float]] = {}
        for run in self.select(space=space, problem=problem, precision=precision):
            method = run.method.replace("column-wise", "chunked")
            if run.has_square_chunks and method != "copy" and (not run.chunks or "chunked" in method):
                errors.setdefault(method, {})[run.size] = run.error
        return errors

    def split_gains(self, precision: str) -> dict[int, float]:
        """By size, the speed of tercet::Hybrid over that of its better side alone."""
        gains = {}
        for size in self.sizes("hybrid"):
            runs = self.fastest("hybrid", precision, size)
            if {"host alone", "device alone", "split"} <= runs.keys():
                alone = min(runs["host alone"].seconds, runs["device alone"].seconds)
                gains[size] = alone / runs["split"].seconds
        return gains

    def heterogeneous_gains(self, precision: str, suffix: str) -> dict[int, float]:
        """By size, the speed of row-wise storage when the CPU joins the ends, over that when the GPU does."""
        alone, joined = "row-wise" + suffix, "row-wise" + HETEROGENEOUS + suffix
        by_size = {size: self.fastest("device", precision, size) for size in self.sizes("device")}
        return {
            size: runs[alone].seconds / runs[joined].seconds
            for size, runs in by_size.items()
            if alone in runs and joined in runs
        }

    def hardware(self, space: str) -> str:
        if space == "device":
            return self.machine["gpu"]
        return f"{self.machine['cpu']}, {self.machine['threads']} threads"


def published_errors() -> dict[tuple[str, str, str], dict[int, str]]:
    """By problem, precision and method, and then by size. They have one digit."""
    return {
        (row["problem"], row["precision"], row["method"]): {
            int(key): value for key, value in row.items() if key.isdigit()
        }
        for row in read_csv(Path(__file__).with_name("published.csv"))
    }
