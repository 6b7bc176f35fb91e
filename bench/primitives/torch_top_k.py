"""Times torch.topk on a GPU beside the top-k cases of the benchmark program, which it runs first.

    python3 torch_top_k.py PROGRAM [FILTER]

Both sides take doubles of the same sizes, distributions and layouts, return sorted values with indices into
arrays that exist already, and are timed by the host's clock until the GPU has finished.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
from typing import Any

import torch

CASE = re.compile(r"top_k[/_](?P<kind>\w+)/rows:(?P<rows>\d+)/n:(?P<n>\d+)/k:(?P<k>\d+)")

# The least speed-up over torch.topk, by kind, rows, n and k.
TARGETS = {
    ("random", 1, 2**26, 100): 1,
    ("ascending", 1, 2**26, 100): 1,
    ("random", 10**6, 40, 10): 3,
}


def make_items(kind: str, rows: int, n: int) -> torch.Tensor:
    if kind == "ascending":
        return torch.arange(rows * n, dtype=torch.float64, device="cuda").view(rows, n)
    if kind == "equal":
        return torch.ones(rows, n, dtype=torch.float64, device="cuda")
    if kind == "layout_left":
        return torch.rand(n, rows, dtype=torch.float64, device="cuda").T
    return torch.rand(rows, n, dtype=torch.float64, device="cuda")


def torch_microseconds(items: torch.Tensor, k: int) -> float:
    values, indices = torch.topk(items, k)
    seconds = []
    for _ in range(11):
        torch.cuda.synchronize()
        start = time.perf_counter()
        torch.topk(items, k, out=(values, indices))
        torch.cuda.synchronize()
        seconds.append(time.perf_counter() - start)
    return 1e6 * statistics.median(seconds)


def compare(result: dict[str, Any]) -> str:
    """A line of the table, for one case of the program."""
    case = CASE.match(result["name"])
    if case is None or result.get("error_occurred"):
        sys.exit(f"{result['name']}: {result.get('error_message', 'not a case of top-k')}")
    kind, rows, n, k = case["kind"], int(case["rows"]), int(case["n"]), int(case["k"])
    ours = result["median_us"]
    theirs = torch_microseconds(make_items(kind, rows, n), k)
    label = result.get("label", "")
    if target := TARGETS.get((kind, rows, n, k)):
        label += f"x_torch>={target} {'met' if theirs >= target * ours else 'MISSED'};"
    return f"{case[0]:48} {ours:10.0f} {result['sums']:7.2f} {theirs:10.0f} {theirs / ours:8.2f}  {label}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Times torch.topk beside tercet::top_k on a GPU.")
    parser.add_argument("program", help="the benchmark of the primitives, built for the GPU")
    parser.add_argument("filter", nargs="?", default="^top_k", help="which of its cases to run")
    arguments = parser.parse_args()

    command = [arguments.program, f"--benchmark_filter={arguments.filter}", "--benchmark_format=json"]
    results = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["benchmarks"]
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}")
    print(f"{'case':48} {'tercet us':>10} {'sums':>7} {'torch us':>10} {'x_torch':>8}")
    for result in results:
        print(compare(result), flush=True)


if __name__ == "__main__":
    main()
