"""Runs the maker of the benchmarks' tables on made-up outputs."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).parent
SAMPLE = (HERE / "sample.json").read_text()


def make_table(files: dict[str, str], *arguments: str) -> tuple[int, str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            (Path(folder) / name).write_text(text)
        command = [sys.executable, str(HERE.parents[1] / "bench/table/make_table.py"), folder, *arguments]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    return result.returncode, result.stdout + result.stderr


def sections_of(files: dict[str, str]) -> dict[str, str]:
    _, text = make_table(files)
    return dict(part.split("\n", 1) for part in text.split("## ")[1:])


class MakeTable(unittest.TestCase):
    def test_a_group_has_the_host_beside_the_device(self) -> None:
        self.assertIn(
            "| constant coefficients, 2^6 to 2^12 rows "
            "| 20.0–30.0 | `dpttrs` | 0.80–1.05 | ≥ 1× fastest: **missed** in 1 of 2 "
            "| 2.00 | `gtsv2` | 3.00 | ≥ 1× fastest: met |",
            sections_of({"a.json": SAMPLE})["Ratios"],
        )

    def test_goals_are_apart_from_targets(self) -> None:
        sections = sections_of({"a.json": SAMPLE})
        self.assertIn("copies ≤ 1.7: met", sections["Ratios"])
        self.assertIn("| GPU | copies ≤ 1.55 | `double/paper/`: `67108864` 1.60 |", sections["Missed goals"])
        self.assertNotIn("paper", sections["Missed targets"])
        self.assertIn("`2^6` 0.80 |", sections["Missed targets"])

    def test_losses_include_ties_and_primitives(self) -> None:
        losses = sections_of({"a.json": SAMPLE})["Losses and ties"]
        self.assertIn("`2^6` 0.80; `2^8` 1.05 |", losses)
        self.assertIn("| QAGS | `primitives/quadrature/battery/`: `1` 0.05 |", losses)
        self.assertNotIn("gtsv2", losses)

    def test_growth_is_judged(self) -> None:
        self.assertIn("| CPU | 1.50 | 0.90 | **no** |", sections_of({"a.json": SAMPLE})["Growth to ten times the size"])

    def test_a_sweep_has_its_own_table(self) -> None:
        other = SAMPLE.replace('"copies": 30.0', '"copies": 77.0')
        sections = sections_of({"a.json": SAMPLE, "sweep.json": other})
        self.assertIn("avx2, 2 threads", sections["Threads and instruction sets"])
        self.assertIn("7.80 (77.0, 0.80×)", sections["Threads and instruction sets"])
        self.assertNotIn("77.0", sections["Ratios"])

    def test_a_skipped_case_is_no_failure(self) -> None:
        status, text = make_table({"a.json": SAMPLE})
        self.assertEqual(status, 0)
        self.assertIn("skipped: it needs more memory", text)

    def test_wrong_answers_fail(self) -> None:
        for files in (
            {"a.json": SAMPLE.replace("skipped: it needs more memory", "Tercet is wrong")},
            {"a.json": SAMPLE.replace("fastest gtsv2", "fastest gtsv2; WRONG strided")},
            {"a.json": SAMPLE, "bvp.txt": "tercet_bvp_bench: wrong answer: problem 3\n"},
            {"a.json": SAMPLE, "scipy.txt": "19  1e-08  1.000 ms WRONG  1e-03  2.000 ms ok\n"},
            {"a.json": SAMPLE, "mpi.txt": "FAILED with exit status 1\n"},
        ):
            status, text = make_table(files)
            self.assertEqual(status, 1)
            self.assertIn("## Wrong answers", text)

    def test_a_run_that_was_cut_short_keeps_its_cases(self) -> None:
        status, text = make_table({"a.json": SAMPLE[: SAMPLE.index("67108864")]})
        self.assertEqual(status, 0)
        self.assertIn("a.json was cut short after 3 cases.", text)

    def test_printed_tables_are_read(self) -> None:
        hybrid = (
            "rates: 2^28 doubles, out of place, in pinned memory\n"
            "141           40.00     80.00     32.00     83.3  0.400       12+12     800      800    100.0\n"
        )
        mpi = "2 ranks on 2 processors\n141  20.00  1.10  1.0e-15  19.00  21.00  0.95  50.00  2.50  pdpttrs  1.0e-15\n"
        sections = sections_of({"hybrid.txt": hybrid, "mpi.txt": mpi})
        self.assertIn("| the better side | 1.25 | percent_of_sum ≥ 75: met |", sections["Ratios"])
        self.assertIn("`141` 83.3", sections["Missed goals"])
        self.assertIn("| ≥ 3× pdpttrs | `mpi/2/`: `141` 2.50 |", sections["Missed targets"])

    def test_a_filter_gives_a_row_for_each_case(self) -> None:
        _, text = make_table({"a.json": SAMPLE}, "--cases", r"^device/.*2\^8")
        self.assertEqual(len(text.splitlines()), 3)
        self.assertIn("| 4.00 | 15.6 | 2.00 |  | gtsv2 3.00 |", text)

    def test_an_empty_folder_is_refused(self) -> None:
        status, text = make_table({})
        self.assertEqual(status, 2)
        self.assertIn("has no benchmark outputs", text)


if __name__ == "__main__":
    unittest.main()
