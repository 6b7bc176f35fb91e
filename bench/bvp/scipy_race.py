"""Times `tercet bvp` beside SciPy's solve_bvp on every problem of a table, and checks both answers.

Tercet is timed once in each of a few new processes, so its times include a cold start. SciPy is timed in this one,
warm, with Jacobians by differences, which is its default. Each gets the median of its runs.
"""

import argparse
import csv
import json
import resource
import statistics
import subprocess
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from scipy.integrate import solve_bvp

TOLERANCE = 1e-8
MAX_NODES = 200_000
MAX_BYTES = 8 << 30  # SciPy's sparse LU can fill any memory on a problem that it fails.
FUNCTIONS = ("abs", "cos", "cosh", "exp", "log", "log1p", "pi", "sin", "sinh", "sqrt")

Row = dict[str, str]


@dataclass
class Run:
    seconds: float
    claims_success: bool
    error: float | None  # None without a closed form.

    @property
    def is_right(self) -> bool:
        return self.claims_success and (self.error is None or self.error < 10 * TOLERANCE)


def function_of(formula: str, arguments: str, eps: float) -> Callable[..., Any]:
    names = {name: getattr(np, name) for name in FUNCTIONS} | {"erf": scipy.special.erf, "eps": eps}
    source = formula.replace("^", "**").replace("u'", "du")
    function: Callable[..., Any] = eval(f"lambda {arguments}: {source}", names)
    return function


def run_scipy(row: Row, eps: float) -> Run:
    a, b, left, right = (float(function_of(row[key], "", eps)()) for key in ("a", "b", "left", "right"))
    rhs = function_of(row["rhs"], "x, u, du", eps)
    x = np.linspace(a, b, 11)
    u = np.linspace(left, right, x.size) if row["guess"] == "-" else function_of(row["guess"], "x", eps)(x)
    guess = np.vstack([u, np.gradient(u, x)])
    start = time.perf_counter()
    try:
        result = solve_bvp(
            lambda x, y: np.vstack([y[1], rhs(x, y[0], y[1])]),
            lambda ya, yb: np.array([ya[0] - left, yb[0] - right]),
            x,
            guess,
            tol=TOLERANCE,
            max_nodes=MAX_NODES,
        )
    except (MemoryError, SystemError):
        return Run(time.perf_counter() - start, False, None)
    seconds = time.perf_counter() - start
    if row["exact"] == "-" or not result.success:
        return Run(seconds, bool(result.success), None)
    points = np.concatenate([result.x, (result.x[1:] + result.x[:-1]) / 2])
    exact = function_of(row["exact"], "x", eps)(points)
    return Run(seconds, True, float(np.max(np.abs(result.sol(points)[0] - exact) / (1 + np.abs(exact)))))


def run_tercet(program: str, row: Row, eps: float) -> Run:
    command = [program, "bvp", "--json", "--space=host", f"--tol={TOLERANCE}", f"--set=eps={eps!r}"]
    command += [f"--ode=u'' = {row['rhs']}", f"--on={row['a']},{row['b']}"]
    command += [f"--{end}=u = {row[end]}" for end in ("left", "right")]
    command += [f"--{key}={row[key]}" for key in ("guess", "exact") if row[key] != "-"]
    answer = json.loads(subprocess.run(command, capture_output=True, text=True, check=False).stdout)
    return Run(answer["seconds"], answer["status"] == "ok", answer.get("error_max_scaled"))


def median_run(solve: Callable[..., Run], *arguments: Any) -> Run:
    runs = [solve(*arguments)]
    while len(runs) < 5 and runs[0].seconds < 0.5:
        runs.append(solve(*arguments))
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def describe(run: Run) -> str:
    verdict = "ok" if run.is_right else "WRONG" if run.claims_success else "failed"
    error = "" if run.error is None else f"{run.error:.0e}"
    return f"{run.seconds * 1e3:10.3f} ms {verdict:6} {error:6}"


def summarise(kind: str, pairs: list[tuple[Run, Run]]) -> None:
    ours, theirs = (statistics.median(pair[side].seconds for pair in pairs) for side in (0, 1))
    solved = [sum(pair[side].is_right for pair in pairs) for side in (0, 1)]
    ratios = [peer.seconds / own.seconds for own, peer in pairs if own.is_right and peer.is_right]
    print(
        f"{kind}: of {len(pairs)}, Tercet solves {solved[0]} and SciPy {solved[1]}; median {ours * 1e3:.3f} ms "
        f"against {theirs * 1e3:.1f} ms, {theirs / ours:.0f} times as fast; where both solve, "
        f"{min(ratios):.0f} times at least and {statistics.median(ratios):.0f} in the median"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the tercet program")
    parser.add_argument("problems", type=Path, help="a table such as tests/bvp/problems.tsv")
    parser.add_argument("--quick", action="store_true", help="leave out the hard parameters, which take SciPy minutes")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", RuntimeWarning)
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))

    lines = [line for line in arguments.problems.read_text().splitlines() if not line.startswith("#")]
    results: dict[str, list[tuple[Run, Run]]] = {"eps": []} if arguments.quick else {"eps": [], "hard_eps": []}
    print(f"{'problem':12} {'eps':8} {'Tercet':>13} {'':13} {'SciPy ' + scipy.__version__:>13}")
    for row in csv.DictReader(lines, delimiter="\t"):
        for kind, pairs in results.items():
            for eps in (float(text) for text in row[kind].split(",") if text != "-"):
                pairs.append((median_run(run_tercet, arguments.program, row, eps), median_run(run_scipy, row, eps)))
                print(f"{row['id']:12} {eps:<8g} {describe(pairs[-1][0])} {describe(pairs[-1][1])}", flush=True)
    summarise("usual", results["eps"])
    if not arguments.quick:
        summarise("hard", results["hard_eps"])
    return 0 if all(own.is_right for pairs in results.values() for own, _ in pairs) else 1


if __name__ == "__main__":
    raise SystemExit(main())
