#!/usr/bin/env python3
"""Turns the CSV files of tercet_paper_study into Markdown tables and plots, in the same folder."""

import argparse
import sys
from pathlib import Path

from measurements import Measurements
from tables import all_tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds results.csv and machine.csv")
    folder = parser.parse_args().folder
    try:
        data = Measurements(folder)
        tables = all_tables(data)
        (folder / "tables.md").write_text(tables, encoding="utf-8")
    except OSError as error:
        parser.error(str(error))
    except (KeyError, TypeError, ValueError) as error:
        parser.error(f"the files in {folder} are not as tercet_paper_study writes them: {error!r}")
    print(tables)

    try:
        from plots import draw_all  # The tables need no matplotlib.
    except ModuleNotFoundError as error:
        sys.exit(f"The plots need matplotlib: {error}")
    names = ", ".join(path.name for path in draw_all(data, folder))
    print(f"Wrote tables.md, {names} in {folder}", file=sys.stderr)


if __name__ == "__main__":
    main()
