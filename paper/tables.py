"""The study's Markdown tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from measurements import KAHAN, PRECISIONS, Measurements, Run, published_errors

TARGET = 2.5
"""Tercet's speed over the best of the paper's variants: 8 words a row against 3, less a margin."""


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(row) + " |" for row in (header, *rows)]
    lines.insert(1, "|---" * len(header) + "|")
    return f"### {title}\n\n" + "\n".join(lines) + "\n"


def two_digits(value: float) -> str:
    return f"{value:.1e}".replace("e-0", "e-").replace("e+00", "")


def power_of_two(count: int) -> str:
    return f"2^{count.bit_length() - 1}" if count else ""


def error_table(data: Measurements, space: str) -> Iterator[str]:
    published = published_errors()
    sizes = [size for size in next(iter(published.values())) if size in data.sizes(space)]

    def cell(ours: float | None, theirs: str | None) -> str:
        if ours is None or theirs is None:
            return "" if ours is None else two_digits(ours)
        mark = "" if 0.5 <= ours / float(theirs) <= 2 else "**"
        return f"{mark}{two_digits(ours)}{mark} ({theirs})"

    rows = []
    for problem, precision in dict.fromkeys(key[:2] for key in published):
        errors = data.errors(problem, precision, space)
        for method in ("sequential", "chunked", "chunked" + KAHAN, "Tercet"):
            if method in errors:
                theirs = published.get((problem, precision, method), {})
                cells = [cell(errors[method].get(size), theirs.get(size)) for size in sizes]
                rows.append([f"{problem} {precision}", method, *cells])
    if sizes:
        title = f"Errors on {data.hardware(space)}: ours (published), bold if more than a factor of 2 apart"
        yield table(title, ["Problem", "Method", *(f"2^{size}" for size in sizes)], rows)


def time_table(data: Measurements, space: str) -> str:
    size = data.sizes(space)[-1]
    runs = [data.fastest(space, precision, size) for precision in PRECISIONS]

    def cells(run: Run | None, copy: Run | None) -> list[str]:
        if run is None or copy is None:
            return [""] * 4
        rate = f"{run.gigabytes_per_second:.0f}" if run.words else ""
        return [
            power_of_two(run.chunks),
            f"{run.seconds * 1e3:.4g}",
            f"{run.seconds / copy.seconds:.2f}",
            rate,
        ]

    rows = [
        [
            method,
            str(run.words or ""),
            *(cell for each in runs for cell in cells(each.get(method), each.get("copy"))),
        ]
        for method, run in runs[0].items()
    ]
    header = ["Method", "Words a row"]
    for precision in PRECISIONS:
        header += [f"{precision.capitalize()}: chunks", "ms", "Copies", "GB/s"]
    return table(f"2^{size} rows on {data.hardware(space)}", header, rows)


def speed_table(data: Measurements, space: str) -> str:
    def cells(precision: str, size: int) -> list[str]:
        runs = data.fastest(space, precision, size)
        best = min((run for run in runs.values() if run.chunks), key=lambda run: run.seconds, default=None)
        if best is None or "Tercet" not in runs:
            return ["", ""]
        speed = best.seconds / runs["Tercet"].seconds
        mark = "" if speed >= TARGET else "**"
        return [best.method, f"{mark}{speed:.2f}{mark}"]

    return table(
        f"Tercet's speed over the best variant on {data.hardware(space)}: bold misses the target of {TARGET}",
        ["Rows", "Double: best variant", "Speed", "Float: best variant", "Speed"],
        ([f"2^{size}", *cells("double", size), *cells("float", size)] for size in data.sizes(space)),
    )


def gain_table(data: Measurements) -> Iterator[str]:
    gains = {}
    for precision in PRECISIONS:
        gains[f"`Hybrid` over its better side, {precision}"] = data.split_gains(precision)
        for suffix in ("", KAHAN):
            name = f"row-wise{suffix}, the CPU's join over the GPU's, {precision}"
            gains[name] = data.heterogeneous_gains(precision, suffix)
    sizes = sorted({size for by_size in gains.values() for size in by_size})
    rows = [
        [name, *(f"{by_size[size]:.2f}" if size in by_size else "" for size in sizes)]
        for name, by_size in gains.items()
        if by_size
    ]
    if rows:
        yield table("CPU beside GPU", ["Speed of", *(f"2^{size}" for size in sizes)], rows)


def left_out_table(data: Measurements) -> Iterator[str]:
    sizes: dict[tuple[str, str, str], set[int]] = {}
    for row in data.left_out:
        reason = row["note"] if row["status"] == "skipped" else "**wrong answer**"
        sizes.setdefault((row["method"], row["space"], reason), set()).add(int(row["log2_rows"]))
    rows = [
        [method, space, ", ".join(f"2^{size}" for size in sorted(found)), reason]
        for (method, space, reason), found in sizes.items()
    ]
    if rows:
        yield table("Left out", ["Method", "Space", "Rows", "Why"], rows)


def all_tables(data: Measurements) -> str:
    parts = [table("Machine", ["Part", "Is"], data.machine.items())]
    for space in data.spaces:
        parts += [*error_table(data, space), time_table(data, space), speed_table(data, space)]
    return "\n".join([*parts, *gain_table(data), *left_out_table(data)])
