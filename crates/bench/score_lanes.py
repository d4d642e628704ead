"""The F1 of lanes against true ones, in TuSimple files with the same frames in turn: FOUND TRUTH.

The rule is that benchmark's. A true lane is hit by one that agrees with it in 85% of its frame's
rows: there both are absent, or they lie within 20 pixels across the true lane.
"""

import json
import math
import statistics
import sys
from pathlib import Path

# The x in each row that a lane crosses.
Lane = dict[int, float]
Frame = tuple[list[int], list[Lane]]

PIXELS, SHARE, SPARE_LANES = 20, 0.85, 2


def read(path: Path) -> list[Frame]:
    frames = []
    for record in map(json.loads, path.read_text().splitlines()):
        rows = record["h_samples"]
        lanes = [{y: x for y, x in zip(rows, xs, strict=True) if x >= 0} for xs in record["lanes"]]
        frames.append((rows, lanes))
    return frames


def is_hit(true: Lane, lane: Lane, rows: list[int]) -> bool:
    slope = statistics.linear_regression([*true], [*true.values()]).slope if len(true) > 1 else 0
    reach = PIXELS * math.hypot(1, slope)
    close = sum(abs(lane[y] - true[y]) < reach for y in lane.keys() & true.keys())
    absent = sum(y not in lane and y not in true for y in rows)
    return close + absent >= SHARE * len(rows)


def hits(found: Frame, truth: Frame) -> int:
    (sampled, lanes), (rows, trues) = found, truth
    if not set(rows) <= set(sampled):
        sys.exit("the lanes lack rows that the truth has; see --rows")
    if len(lanes) > len(trues) + SPARE_LANES:
        return 0
    return min(len(lanes), sum(any(is_hit(true, lane, rows) for lane in lanes) for true in trues))


found, truth = (read(Path(name)) for name in sys.argv[1:])
right = sum(hits(*pair) for pair in zip(found, truth, strict=True))
given, wanted = (sum(len(lanes) for _, lanes in frames) for frames in (found, truth))
print(f"{2 * right / (given + wanted):.3f}: {right} hits, {given} lanes found and {wanted} true")
