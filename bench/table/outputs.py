"""Reads a folder of benchmark outputs into one list of cases."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HOST, DEVICE = "host", "device"
MICROSECONDS = {"ns": 1e-3, "us": 1.0, "ms": 1e3, "s": 1e6}


@dataclass(frozen=True)
class Verdict:
    """A bound on a figure, such as copies<=1.25."""

    figure: str
    relation: str
    bound: float
    is_met: bool
    is_goal: bool = False


@dataclass
class Case:
    side: str
    name: str
    microseconds: float = 0
    figures: dict[str, float] = field(default_factory=dict)
    verdicts: list[Verdict] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    peer: str = ""  # The fastest.
    speed: float | None = None  # Over that peer.

    def judge(self, figure: str, relation: str, bound: float, *, is_goal: bool = False) -> None:
        value = self.figures[figure]
        is_met = value <= bound if relation == "<=" else value >= bound
        self.verdicts.append(Verdict(figure, relation, bound, is_met, is_goal))


@dataclass
class Sweep:
    """The headline cases with one instruction set and one number of threads."""

    instructions: str
    threads: int
    cases: list[Case]


@dataclass
class Outputs:
    cases: dict[tuple[str, str], Case] = field(default_factory=dict)
    sweeps: list[Sweep] = field(default_factory=list)
    skipped: list[Case] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def add(self, case: Case) -> Case:
        self.cases[case.side, case.name] = case
        return case


def parse_json(text: str) -> tuple[dict[str, Any], bool]:
    """The report, and whether it is whole. One from a run that was cut short keeps the cases that ended."""
    try:
        whole: dict[str, Any] = json.loads(text)
    except json.JSONDecodeError:
        end = text.rfind("\n    }")
        part: dict[str, Any] = json.loads(text[:end] + "}]}") if end >= 0 else {"benchmarks": []}
        return part, False
    return whole, True


def read_label(case: Case, label: str) -> None:
    for part in filter(None, (part.strip() for part in label.split(";"))):
        if match := re.fullmatch(r"(goal )?(\S+)([<>]=)(\S+) (met|MISSED)", part):
            case.verdicts.append(Verdict(match[2], match[3], float(match[4]), match[5] == "met", bool(match[1])))
        elif part.startswith("fastest "):
            case.peer, case.speed = part.removeprefix("fastest "), case.figures["x_fastest"]
        else:
            case.notes.append(part)


def find_primitive_peer(case: Case) -> None:
    figures = case.figures
    speeds = {name[2:]: value for name, value in figures.items() if name.startswith("x_") and name != "x_pointwise"}
    if "same_threads" in speeds:
        speeds["partial_sort on all threads"] = speeds.pop("same_threads")
    for ours in ("us", "us_each"):
        if f"qags_{ours}" in figures:
            speeds["QAGS"] = figures[f"qags_{ours}"] / figures[ours]
    if case.side == DEVICE and case.name == "primitives/reduce_line/sum":  # There the limit is CUB's own sum.
        speeds["CUB"] = figures["share"]
    if speeds:
        case.peer, case.speed = min(speeds.items(), key=lambda pair: pair[1])


def read_case(entry: dict[str, Any], context: dict[str, Any]) -> Case:
    name = re.sub(r"/(iterations:\d+|manual_time)", "", entry["name"])
    first, _, rest = name.partition("/")
    if first in (HOST, DEVICE):
        case = Case(first, rest)
    elif first == "serial":
        case = Case(HOST, name)
    else:
        on_host = context.get("space", "Serial") in ("Serial", "OpenMP", "Threads") or "formula_points" in name
        case = Case(HOST if on_host else DEVICE, f"primitives/{name}")
    if entry.get("error_occurred"):
        case.notes.append(entry["error_message"])
        return case
    case.microseconds = entry["real_time"] * MICROSECONDS[entry["time_unit"]]
    case.figures = {key: value for key, value in entry.items() if isinstance(value, float)}
    read_label(case, entry.get("label", ""))
    if case.name.startswith("primitives/"):
        find_primitive_peer(case)
    return case


def read_json(path: Path, outputs: Outputs) -> None:
    try:
        report, is_whole = parse_json(path.read_text())
        entries = [entry for entry in report["benchmarks"] if entry.get("run_type") != "aggregate"]
        context = report.get("context", {})
        read = [(read_case(entry, context), entry.get("error_occurred")) for entry in entries]
    except (ValueError, KeyError, TypeError) as error:
        outputs.failures.append(f"{path.name} is not a report from Google Benchmark: {error!r}")
        return
    if not is_whole:
        outputs.remarks.append(f"{path.name} was cut short after {len(entries)} cases.")

    cases = []
    for case, has_error in read:
        if has_error and case.notes[0].startswith("skipped"):
            outputs.skipped.append(case)
            continue
        wrong = [note for note in case.notes if has_error or note.startswith("WRONG")]
        outputs.failures += [f"{path.name}: {case.side}/{case.name}: {note}" for note in wrong]
        if not has_error:
            cases.append(case)
    if not path.name.startswith("sweep"):
        for case in cases:
            outputs.add(case)
    elif cases:
        outputs.sweeps.append(Sweep(context["host instructions"], int(context["host threads"]), cases))


def read_bvp(text: str, outputs: Outputs) -> None:
    side = DEVICE if re.search(r"^(Cuda|HIP|SYCL), ", text, re.MULTILINE) else HOST
    for name, order, time, copies in re.findall(r"^  (\S.*?) +order (\d) +(\S+) ms +(\S+) copies", text, re.MULTILINE):
        outputs.add(Case(side, f"bvp/grid/{name}/order{order}", 1e3 * float(time), {"copies": float(copies)}))
    if match := re.search(r"Bratu problems of \d+ nodes: (\S+) ms", text):
        case = outputs.add(Case(side, "bvp/sweep", 1e3 * float(match[1])))
        if match := re.search(r"by hand, one core +(\S+) ms", text):
            case.peer, case.speed = "a loop on one core", 1e3 * float(match[1]) / case.microseconds
        if side == DEVICE and (match := re.search(r"on one core +\S+ ms, (\S+) times", text)):
            case.figures["x_one_core"] = float(match[1])
            case.judge("x_one_core", ">=", 20)


def read_scipy(text: str, outputs: Outputs) -> None:
    for kind, ours, theirs in re.findall(r"^(usual|hard): .*median (\S+) ms against (\S+) ms", text, re.MULTILINE):
        speed = float(theirs) / float(ours)
        case = Case(HOST, f"bvp/adaptive/{kind}", 1e3 * float(ours), {"x_solve_bvp": speed}, [], [], "solve_bvp", speed)
        if kind == "usual":
            case.judge("x_solve_bvp", ">=", 20)
        outputs.add(case)
    for problem, eps in re.findall(r"^(\S+) +(\S+) +\S+ ms (?:WRONG|failed)", text, re.MULTILINE):
        outputs.failures.append(f"Tercet does not solve problem {problem} at eps = {eps}")


def read_hybrid(text: str, outputs: Outputs) -> None:
    part = ""
    for line in text.splitlines():
        if heading := re.match(r"(\w+): .*, (in place|out of place), in (\w+) memory", line):
            part = f"{heading[1]}/{heading[3]}/{heading[2].replace(' ', '_')}"
        elif (row := re.match(r"(\w+)((?: +\d+\.\d+){5})", line)) and row[1] != "bare" and part:
            host, device, both, percent, _ = map(float, row[2].split())
            case = outputs.add(Case(DEVICE, f"hybrid/{part}/{row[1]}", 1e3 * both, {"percent_of_sum": percent}))
            case.peer, case.speed = "the better side", min(host, device) / both
            if part.startswith("rates/pinned") and row[1] in ("141", "paper", "batch"):
                case.judge("percent_of_sum", ">=", 75)
                case.judge("percent_of_sum", ">=", 90, is_goal=True)


def read_mpi(text: str, outputs: Outputs) -> None:
    ranks = match[1] if (match := re.search(r"^(\d+) ranks on", text, re.MULTILINE)) else "?"
    for line in text.splitlines():
        if not re.match(r"\w+ +\d+\.\d+ +\d+\.\d+ +\S+e[-+]\d+ ", line):
            continue
        name, time, copies, _, _, _, ratio, *peer = line.split()
        case = outputs.add(Case(HOST, f"mpi/{ranks}/{name}", 1e3 * float(time), {"copies": float(copies)}))
        has_targets = ranks == "2" and name not in ("slowest", "fastest")
        if ratio != "-":
            case.figures["over_threads"] = float(ratio)
            if has_targets:
                case.judge("over_threads", "<=", 1.2)
        if peer:
            case.peer = peer[2]
            case.speed = case.figures[f"x_{case.peer}"] = float(peer[1])
            if has_targets:
                case.judge(f"x_{case.peer}", ">=", 3 if case.peer == "pdpttrs" else 2)


def read_text(path: Path, outputs: Outputs) -> None:
    text = path.read_text(errors="replace")
    outputs.failures += [
        f"{path.name}: {line}" for line in text.splitlines() if re.match(r"FAILED|tercet_\w*bench: ", line)
    ]
    for prefix, read in (("bvp", read_bvp), ("scipy", read_scipy), ("hybrid", read_hybrid), ("mpi", read_mpi)):
        if path.name.startswith(prefix):
            read(text, outputs)


def read_folder(folder: Path) -> Outputs:
    """A case that several files have is taken from the last of them by name."""
    outputs = Outputs()
    for path in sorted(folder.iterdir()):
        if path.suffix == ".json":
            read_json(path, outputs)
        elif path.suffix == ".txt":
            read_text(path, outputs)
    return outputs
