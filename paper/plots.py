"""The study's figures."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter
from measurements import (
    HETEROGENEOUS,
    KAHAN,
    PRECISIONS,
    PROBLEMS,
    TIMED_PROBLEM,
    Measurements,
    published_errors,
)

COLOURS = {
    "Tercet": "black",
    "copy": "tab:gray",
    "sequential": "tab:red",
    "chunked": "tab:blue",
    "column-wise": "tab:blue",
    "row-wise": "tab:orange",
    "tiled": "tab:green",
    "row-wise" + HETEROGENEOUS: "tab:brown",
    "tiled" + HETEROGENEOUS: "tab:olive",
    "LAPACK pttrs": "tab:purple",
    "Eigen SimplicialLDLT": "tab:pink",
    "cuSPARSE gtsv2_nopivot": "tab:cyan",
    "cuSPARSE gtsv2": "teal",
    "double": "tab:blue",
    "float": "tab:orange",
}

LIMIT = 1.5
"""In copies: the matrix needs the right side to be read twice."""


def curve(axes: Axes, method: str, points: Mapping[int, float]) -> None:
    axes.plot(
        list(points),
        list(points.values()),
        label=method,
        color=COLOURS[method.removesuffix(KAHAN)],
        linestyle="--" if method.endswith(KAHAN) else "-",
        linewidth=2.4 if method == "Tercet" else 1.2,
        marker=".",
    )


def panel(
    figure: Figure, place: tuple[int, int, int], title: str, y_label: str, x_label: str = "rows"
) -> Axes:
    """Axes whose x is the exponent of a power of two."""
    axes = figure.add_subplot(*place, title=title, xlabel=x_label, ylabel=y_label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"$2^{{{x:g}}}$"))
    axes.grid(alpha=0.3)
    return axes


def use_logarithmic_y(axes: Axes) -> None:
    axes.set_yscale("log")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{y:g}"))
    axes.yaxis.set_minor_formatter(NullFormatter())


def new_figure(title: str, rows: int) -> Figure:
    figure = Figure(figsize=(13, 0.5 + 4.2 * max(rows, 1)), layout="constrained")
    figure.suptitle(title)
    return figure


def add_legend(axes: Axes) -> None:
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="small", frameon=False)


def space_panels(
    figure: Figure, data: Measurements, y_label: str, x_label: str = "rows"
) -> Iterator[tuple[Axes, str, str]]:
    """A row for each space and a column for each precision."""
    for row, space in enumerate(data.spaces):
        for column, precision in enumerate(PRECISIONS):
            place = (len(data.spaces), 2, 2 * row + column + 1)
            axes = panel(figure, place, f"{data.hardware(space)}, {precision}", y_label, x_label)
            yield axes, space, precision
            use_logarithmic_y(axes)
        add_legend(axes)


def best_seconds(data: Measurements, space: str, precision: str) -> dict[str, dict[int, float]]:
    seconds: dict[str, dict[int, float]] = {}
    for size in data.sizes(space):
        for method, run in data.fastest(space, precision, size).items():
            seconds.setdefault(method, {})[size] = run.seconds
    return seconds


def error_figure(data: Measurements) -> Figure:
    figure = new_figure("Error against the exact solution, with about √n chunks; × and, with Kahan, + are published", 2)
    published = published_errors()
    for row, precision in enumerate(PRECISIONS):
        for column, problem in enumerate(PROBLEMS):
            axes = panel(
                figure, (2, 2, 2 * row + column + 1), f"{problem}, {precision}", "relative 2-norm error"
            )
            errors: dict[str, dict[int, float]] = {}
            for space in reversed(data.spaces):  # The host's replace the device's.
                errors.update(data.errors(problem, precision, space))
            for method, points in errors.items():
                curve(axes, method, points)
                theirs = published.get((problem, precision, method), {})
                mark = "+" if method.endswith(KAHAN) else "x"
                for size in theirs.keys() & points.keys():
                    axes.plot(size, float(theirs[size]), mark, color=COLOURS[method.removesuffix(KAHAN)])
            axes.set_yscale("log")
        add_legend(axes)
    return figure


def time_figure(data: Measurements) -> Figure:
    figure = new_figure("Time of a solve, each variant at its best chunk count", len(data.spaces))
    for axes, space, precision in space_panels(figure, data, "ms"):
        for method, points in best_seconds(data, space, precision).items():
            curve(axes, method, {size: 1e3 * seconds for size, seconds in points.items()})
    return figure


def copies_figure(data: Measurements) -> Figure:
    figure = new_figure("Time of a solve over that of a copy of its right side", len(data.spaces))
    for axes, space, precision in space_panels(figure, data, "copies"):
        seconds = best_seconds(data, space, precision)
        copy = seconds.pop("copy", {})
        for method, points in seconds.items():
            curve(axes, method, {size: points[size] / copy[size] for size in points if size in copy})
        axes.axhline(LIMIT, color="black", linestyle=":", label="the limit, 3 words a row")
        axes.axhspan(4, 5, color="tab:gray", alpha=0.2, label="the paper's 8 to 10 words")
    return figure


def chunks_figure(data: Measurements) -> Figure:
    figure = new_figure("Time against the number of chunks", len(data.spaces))
    for axes, space, precision in space_panels(figure, data, "ms", "chunks"):
        size = data.sizes(space)[-1]
        axes.set_title(f"{axes.get_title()}, $2^{{{size}}}$ rows")
        sweeps: dict[str, dict[int, float]] = {}
        for run in data.select(space=space, problem=TIMED_PROBLEM, precision=precision, size=size):
            if run.chunks:
                sweeps.setdefault(run.method, {})[run.chunks.bit_length() - 1] = 1e3 * run.seconds
            elif run.method in ("copy", "Tercet"):
                axes.axhline(1e3 * run.seconds, color=COLOURS[run.method], label=run.method)
        for method, points in sweeps.items():
            curve(axes, method, points)
    return figure


def hybrid_figure(data: Measurements) -> Figure:
    figure = new_figure("CPU beside GPU", 1)
    split = {precision: data.split_gains(precision) for precision in PRECISIONS}
    joined = {
        each + suffix: data.heterogeneous_gains(each, suffix) for each in PRECISIONS for suffix in ("", KAHAN)
    }
    panels = (
        ("tercet::Hybrid, pinned host data", "speed over the better side alone", split),
        ("The paper's row-wise storage, device data", "speed with the CPU's join over the GPU's", joined),
    )
    for column, (title, y_label, gains) in enumerate(panels):
        axes = panel(figure, (1, 2, column + 1), title, y_label)
        if any(gains.values()):
            for name, points in gains.items():
                curve(axes, name, points)
            axes.axhline(1, color="black", linestyle=":", label="no gain")
            axes.legend(fontsize="small")
        else:
            why = "this build has no GPU" if data.machine["gpu"] == "none" else "this run left it out"
            axes.text(0.5, 0.5, f"Not measured: {why}.", ha="center", transform=axes.transAxes)
            axes.set(xticks=[], yticks=[])
    return figure


def draw_all(data: Measurements, folder: Path) -> list[Path]:
    figures = {
        folder / "error.png": error_figure(data),
        folder / "time.png": time_figure(data),
        folder / "copies.png": copies_figure(data),
        folder / "chunks.png": chunks_figure(data),
        folder / "hybrid.png": hybrid_figure(data),
    }
    for path, figure in figures.items():
        figure.savefig(path, dpi=110)
    return list(figures)
