"""Time and peak memory of the command line on a Parquet file that is never loaded. Needs DuckDB and Linux.

python benchmarks/large_file.py [rows]
"""

import os
import subprocess
import sys
import tempfile
import time

WRITE = """import sys, duckdb
duckdb.sql(f"select 'a' || hash(i) % 3 as a, 'b' || hash(i, 1) % 4 as b, 'c' || hash(i, 2) % 5 as c, random() as x, "
           f"1e6 + random() + random() as y from range({sys.argv[2]}) t(i)").write_parquet(sys.argv[1])"""


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "large.parquet")
        subprocess.run([sys.executable, "-c", WRITE, path, str(rows)], check=True, capture_output=True)
        for formula in ("y ~ a * b * c", "y ~ a", "y ~ a + x"):
            start = time.perf_counter()
            child = subprocess.Popen(
                [sys.executable, "-m", "anovakit", "anova", formula, path], stdout=subprocess.DEVNULL
            )
            _, status, usage = os.wait4(child.pid, 0)
            assert status == 0
            print(
                f"| {formula} | {rows:,} | {time.perf_counter() - start:.0f} s | {usage.ru_maxrss / 1e6:.2f} GB |",
                flush=True,
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000_000)
