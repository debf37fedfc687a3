#!/usr/bin/env python3
"""Compares campaigns with and without feedback, seed by seed.

    fuzz/feedback/benchmark.py build/bin/shapefuzz FOLDER --runs 5000 --target transforms

Other flags go to `shapefuzz fuzz`. A campaign that FOLDER already holds is not run again.
"""

import argparse
import ctypes
import json
import os
import pathlib
import statistics
import subprocess

PR_SET_CHILD_SUBREAPER = 36
ARMS = {"unguided": ["--no-feedback"], "guided": []}


def processor_seconds():
    """Of all descendants so far, those that outlived their parents too."""
    try:
        while True:
            os.wait()
    except ChildProcessError:
        return os.times().children_user + os.times().children_system


def measure(command, folder):
    record = folder.with_suffix(".json")
    if not record.exists():
        start = processor_seconds()
        run = subprocess.run(
            [*command, "--no-reduce", "--json", "--out", folder], capture_output=True, text=True
        )
        if run.returncode > 1:
            raise SystemExit(run.stderr)
        totals = json.loads(run.stdout)
        record.write_text(json.dumps({
            "patterns": len(totals["patterns"]),
            "features": totals["features"],
            "findings": totals["findings"],
            "processor seconds": round(processor_seconds() - start),
        }))
    return json.loads(record.read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("shapefuzz")
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("--trials", type=int, default=5)
    options, flags = parser.parse_known_args()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)

    results = {arm: [] for arm in ARMS}
    for seed in range(1, options.trials + 1):
        for arm, own in ARMS.items():
            command = [options.shapefuzz, "fuzz", f"--seed={seed}", *own, *flags]
            results[arm].append(measure(command, options.folder / f"{arm}-{seed}"))
    for figure in results["guided"][0]:
        for arm, trials in results.items():
            values = [trial[figure] for trial in trials]
            print(f"{figure:18} {arm:9} median {statistics.median(values):6} of {values}")


if __name__ == "__main__":
    main()
