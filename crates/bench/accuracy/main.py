"""Print the F1 of `hough` and of its peers, on generated scenes and on photographs."""

import argparse
from pathlib import Path

import cv2
import detectors
import numpy as np
import scenes
from detectors import PEERS, Finds, Job
from outlines import Floats, Score, read_truth

SCENES = [
    ("Circles", scenes.CIRCLES, Job(0.8)),
    ("Ellipses", scenes.ELLIPSES, Job(0.9, "ellipse")),
    ("Deformed", scenes.DEFORMED, Job(0.8, "ellipse", 0.15)),
]
# By the name of a set's folder.
PHOTOGRAPHS = {
    "coins": Job(0.6, outermost=True),
    "foam": Job(0.5, "ellipse", 0.15),
    "bccd": Job(0.5, "ellipse", 0.15, radii=(35, 65)),
}
OTHER_PHOTOGRAPHS = Job(0.8, "ellipse")


def print_row(name: str, pictures: list[Floats], truth: list[Floats], job: Job) -> None:
    """Print each detector's F1, or its false finds if there is nothing to find, and its time."""
    greys = [it if it.ndim == 2 else cv2.cvtColor(it, cv2.COLOR_BGR2GRAY) for it in pictures]

    def scored(finds: Finds) -> Score:
        score = Score()
        for true, found, grey in zip(truth, finds[0], greys, strict=True):
            score.add(true, found, grey.shape, job.overlap)
        return score

    def cell(runs: list[Finds]) -> str:
        # With nothing to find, all settings tie, and the first counts.
        best = max(map(scored, runs), key=lambda score: score.f1)
        error = f", {np.median(best.errors):.3f} px" if best.errors else ""
        result = f"{best.f1:.3f}{error}" if best.true else f"{best.found} false"
        return f"{result}, {1e3 * runs[0][1]:.1f} ms"

    cells = [cell([detectors.ours(pictures, job)])]
    cells += [cell([detectors.theirs(it, greys, job) for it in peer]) for peer in PEERS.values()]
    print("|", " | ".join([name, str(sum(map(len, truth))), *cells]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photographs", type=Path, nargs="?", help="holds SET/truth.csv")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=10, help="scenes of each kind")
    args = parser.parse_args()
    tables = sorted(args.photographs.glob("*/truth.csv")) if args.photographs else []
    if args.photographs and not tables:
        parser.error(f"no folder in {args.photographs} has a truth.csv")

    print("F1 and the centres' median error at a peer's best setting, and the time at its first.\n")
    print("| Pictures | Outlines | gpuvision |", " | ".join(PEERS), "|")
    print("| --- " * (3 + len(PEERS)) + "|")
    for table in tables:
        truth, job = read_truth(table), PHOTOGRAPHS.get(table.parent.name, OTHER_PHOTOGRAPHS)
        pictures = [cv2.imdecode(np.fromfile(path, "u1"), cv2.IMREAD_ANYCOLOR) for path in truth]
        print_row(table.parent.name, pictures, list(truth.values()), job)

    rng = np.random.default_rng(args.seed)
    for group, kinds, job in SCENES:
        for name, kind in kinds.items():
            drawn = [kind.draw(rng) for _ in range(args.count)]
            pictures = [np.rint(picture).clip(0, 255).astype(np.uint8) for picture, _ in drawn]
            print_row(f"{group}: {name.lower()}", pictures, [truth for _, truth in drawn], job)


if __name__ == "__main__":
    main()
