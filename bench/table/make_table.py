"""Prints the tables of ratios, as Markdown, from a folder of benchmark outputs. Exits with 1 if one shows a failure.

Any of these may be missing, and a case that several files have is taken from the last of them by name:
  sweep*.json   tercet_bench --benchmark_out=..., for the table of threads and instruction sets
  *.json        the same for all other tables, or from tercet_primitives_bench
  bvp*.txt, scipy*.txt, hybrid*.txt, mpi*.txt   what those benchmarks print
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from groups import GROUPS, group_of
from outputs import DEVICE, HOST, Case, Outputs, Verdict, read_folder

SIDES = {HOST: "CPU", DEVICE: "GPU"}
LEAST_WIN = 1.1  # A speed over the fastest peer below this is a tie or a loss.


def number(value: float | None) -> str:
    if value is None:
        return ""
    if 0 < value < 0.1:
        return f"{value:.2g}"
    return f"{value:.0f}" if value >= 99.95 else f"{value:.1f}" if value >= 9.995 else f"{value:.2f}"


def span(values: Iterable[float | None], show: Callable[[float], str] = number) -> str:
    known = sorted(value for value in values if value is not None)
    return "–".join(dict.fromkeys(show(value) for value in known[:1] + known[-1:]))


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Empty if there are no rows."""
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    return "\n".join(["| " + " | ".join(heading) + " |", "|---" * len(heading) + "|", *lines]) if lines else ""


def bounds(verdicts: Iterable[Verdict]) -> str:
    """Such as "copies ≤ 3.2–5, ≥ 4× dgtsv"."""
    found: dict[tuple[str, str], list[float]] = {}
    for verdict in verdicts:
        found.setdefault((verdict.figure, verdict.relation), []).append(verdict.bound)
    parts = []
    for (figure, relation), values in found.items():
        bound = ("≤ " if relation == "<=" else "≥ ") + span(values, "{:g}".format)
        parts.append(f"{bound}× {figure[2:]}" if figure.startswith("x_") else f"{figure} {bound}")
    return ", ".join(parts)


def standing(cases: Sequence[Case], *, is_goal: bool = False) -> str:
    judged = [own for case in cases if (own := [v for v in case.verdicts if v.is_goal == is_goal])]
    if not judged:
        return ""
    missed = sum(not all(verdict.is_met for verdict in own) for own in judged)
    result = "met" if missed == 0 else "**missed**" if len(judged) == 1 else f"**missed** in {missed} of {len(judged)}"
    return f"{bounds(verdict for own in judged for verdict in own)}: {result}"


def grouped(cases: Iterable[Case]) -> Iterator[tuple[str, list[Case]]]:
    members: dict[str, list[Case]] = {title: [] for title, _ in GROUPS}
    for case in cases:
        members[group_of(case.name)].append(case)
    return ((title, own) for title, own in members.items() if own)


def ratios(cases: Sequence[Case]) -> str:
    sides = [side for side in SIDES if any(case.side == side for case in cases)]
    heading = ["Cases"]
    for side in sides:
        heading += [f"{SIDES[side]}: copies", "Fastest peer", "Speed over it", "Target"]
    rows = []
    for title, members in grouped(cases):
        row = [title]
        for side in sides:
            own = [case for case in members if case.side == side]
            # LAPACK's routines for several scalar types count as one.
            peers = Counter(case.peer for case in own if case.peer)
            if len(peers) > 1:
                peers = Counter(re.sub(r"^[sdcz](?=[pg]t(trs|sv)$)", "?", peer) for peer in peers.elements())
            row += [
                span(case.figures.get("copies") for case in own),
                ", ".join(f"`{peer}`" if " " not in peer else peer for peer, _ in peers.most_common()),
                span(case.speed for case in own),
                standing(own),
            ]
        rows.append(row)
    return table(heading, rows)


def listing(entries: Sequence[tuple[Case, str]]) -> str:
    """The cases, each with its remark, after the start that their names share."""
    paths = [case.name.removesuffix("/out_of_place").split("/") for case, _ in entries]
    shared = 0
    while all(shared < len(path) - 1 and path[shared] == paths[0][shared] for path in paths):
        shared += 1
    start = f"`{'/'.join(paths[0][:shared])}/`: " if shared else ""
    return start + "; ".join(
        f"`{'/'.join(path[shared:])}` {remark}".strip() for path, (_, remark) in zip(paths, entries, strict=True)
    )


def misses(cases: Sequence[Case], *, is_goal: bool) -> str:
    rows = []
    for title, members in grouped(cases):
        found: dict[tuple[str, str], list[tuple[Case, str]]] = {}
        for case in members:
            for verdict in case.verdicts:
                if not verdict.is_met and verdict.is_goal == is_goal:
                    entry = (case, number(case.figures.get(verdict.figure)))
                    found.setdefault((SIDES[case.side], bounds([verdict])), []).append(entry)
        rows += [[title, side, bound, listing(entries)] for (side, bound), entries in sorted(found.items())]
    return table(["Cases", "On", "Goal" if is_goal else "Target", "Missed by"], rows)


def losses(cases: Sequence[Case]) -> str:
    rows = []
    for title, members in grouped(cases):
        found: dict[tuple[str, str], list[tuple[Case, str]]] = {}
        for case in members:
            if case.speed is not None and case.speed < LEAST_WIN:
                found.setdefault((SIDES[case.side], case.peer), []).append((case, number(case.speed)))
        rows += [[title, side, peer, listing(entries)] for (side, peer), entries in sorted(found.items())]
    return table(["Cases", "On", "Peer", f"Speed over it, where under {LEAST_WIN}"], rows)


def growth(cases: Sequence[Case]) -> str:
    rows = []
    for case in cases:
        if "time_growth" in case.figures:
            is_linear = all(verdict.is_met for verdict in case.verdicts if verdict.figure.endswith("_growth"))
            figures = [number(case.figures[name]) for name in ("time_growth", "workspace_growth")]
            name = case.name.removeprefix("range/growth/")
            rows.append([f"`{name}`", SIDES[case.side], *figures, "yes" if is_linear else "**no**"])
    return table(["From", "On", "Time per row", "Workspace per row", "Linear"], rows)


def sweeps(outputs: Outputs) -> str:
    runs = sorted(outputs.sweeps, key=lambda sweep: (sweep.instructions, sweep.threads))
    rows: dict[str, list[str]] = {}
    for column, sweep in enumerate(runs):
        for case in sweep.cases:
            cell = f"{number(case.figures.get('ns/row'))} ({number(case.figures.get('copies'))}"
            cell += ")" if case.speed is None else f", {number(case.speed)}×)"
            rows.setdefault(case.name, [""] * len(runs))[column] = cell
    heading = ["ns per row (copies, speed over the fastest peer)"]
    heading += [f"{sweep.instructions}, {sweep.threads} thread{'s' * (sweep.threads > 1)}" for sweep in runs]
    return table(heading, ([f"`{name}`", *cells] for name, cells in rows.items()))


def gaps(outputs: Outputs) -> str:
    found: dict[tuple[str, str], list[tuple[Case, str]]] = {}
    for case in [*outputs.skipped, *outputs.cases.values()]:
        for note in case.notes:
            if note.startswith(("skipped", "without")):
                found.setdefault((SIDES[case.side], note), []).append((case, ""))
    return table(["On", "Reason", "Cases"], ([*key, listing(entries)] for key, entries in sorted(found.items())))


def details(outputs: Outputs, pattern: re.Pattern[str]) -> str:
    rows = []
    for case in [*outputs.cases.values(), *outputs.skipped]:
        if not pattern.search(f"{case.side}/{case.name}"):
            continue
        figures = [number(case.figures.get(name)) for name in ("ns/row", "copies", "workspace%")]
        speeds = ", ".join(
            f"{name[2:]} {number(value)}"
            for name, value in sorted(case.figures.items(), key=lambda pair: pair[1])
            if name.startswith("x_") and name not in ("x_fastest", "x_cusparse")
        )
        speeds = speeds or f"{case.peer} {number(case.speed)}".strip()
        time = number(case.microseconds or None)
        verdicts = [standing([case]), standing([case], is_goal=True)]
        rows.append([f"`{case.side}/{case.name}`", time, *figures, speeds, *verdicts, "; ".join(case.notes)])
    heading = ["Case", "µs", "ns per row", "Copies", "Workspace, %", "Speed over", "Target", "Goal", "Notes"]
    return table(heading, rows)


def report(outputs: Outputs) -> str:
    cases = list(outputs.cases.values())
    sections = {
        "Ratios": ratios(cases),
        "Missed targets": misses(cases, is_goal=False) or "None.",
        "Missed goals": misses(cases, is_goal=True) or "None.",
        "Losses and ties": losses(cases) or "None.",
        "Growth to ten times the size": growth(cases) or "Not measured.",
        "Threads and instruction sets": sweeps(outputs) or "Not measured.",
        "Cases and peers that could not run": gaps(outputs),
    }
    return "\n\n".join(f"## {title}\n\n{text}" for title, text in sections.items() if text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cases", metavar="REGEX", help="print a row for each case whose name has a match, instead")
    arguments = parser.parse_args()
    try:
        pattern = None if arguments.cases is None else re.compile(arguments.cases)
        outputs = read_folder(arguments.folder)
    except (OSError, re.error) as error:
        parser.error(str(error))
    if not (outputs.cases or outputs.sweeps or outputs.skipped or outputs.failures):
        parser.error(f"{arguments.folder} has no benchmark outputs")

    print(report(outputs) if pattern is None else details(outputs, pattern) or "No case matches.")
    for remark in outputs.remarks:
        print(f"\n{remark}")
    if outputs.failures:
        print("\n## Wrong answers and other failures\n")
        print("\n".join(f"- {failure}" for failure in outputs.failures))
    return 1 if outputs.failures else 0


if __name__ == "__main__":
    sys.exit(main())
