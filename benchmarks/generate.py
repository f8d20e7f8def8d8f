"""Write overlapping normal classes: generate.py FILE ROWS VARIABLES CLASSES SEED.

A .csv file has a header. Any other has blank-aligned columns, with some values missing.
"""

import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

BLOCK_CELLS = 2_000_000


def main(path: Path, rows: int, p: int, classes: int, seed: int) -> None:
    random = np.random.default_rng(seed)
    means = random.normal(size=(classes, p)) * 2 / np.sqrt(p)
    mixing = np.eye(p) + random.normal(size=(p, p)) * 0.3 / np.sqrt(p)
    with path.open("wb") as file:
        for start in range(0, rows, BLOCK_CELLS // p):
            size = min(BLOCK_CELLS // p, rows - start)
            g = random.integers(classes, size=size)
            x = ((random.normal(size=(size, p)) + means[g]) @ mixing).round(4)
            if path.suffix == ".csv":
                columns = {f"x{j + 1}": x[:, j] for j in range(p)} | {"g": g}
                csv.write_csv(pa.table(columns), file, csv.WriteOptions(include_header=not start))
                continue
            x[random.random(size) < 0.01, 0] = np.nan
            layout = "%9.4f" * p + " c%-3d\n"
            lines = (layout % (*row, c) for row, c in zip(x.tolist(), g.tolist(), strict=True))
            file.write("".join(lines).replace("nan", "  .").encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
