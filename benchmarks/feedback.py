#!/usr/bin/env python3
"""Compares campaigns with and without feedback, seed by seed.

    benchmarks/feedback.py build/bin/shapefuzz FOLDER --seconds 120 --target transforms

Other flags go to `shapefuzz fuzz`. A campaign that FOLDER already holds is not run again.
"""

import argparse
import ctypes
import json
import os
import pathlib
import shlex
import shutil
import statistics
import subprocess
import time

PR_SET_CHILD_SUBREAPER = 36
ARMS = {"unguided": ["--no-feedback"], "guided": ["--mutants=50"]}


def processor_seconds():
    """Of all descendants so far, living or not."""

    def below(pid):
        try:
            children = pathlib.Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
            ticks = pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        except OSError:
            return 0
        return sum(map(int, ticks)) + sum(map(below, children))

    return below(os.getpid()) / os.sysconf("SC_CLK_TCK")


def figures(folder):
    totals = json.loads((folder / "stats.json").read_text())
    return {
        "cases": totals["cases"],
        "patterns": len(totals["patterns"]),
        "findings": totals["findings"],
    }


def measure(command, folder, seconds, start):
    """The limit is on processor time, so that a busy machine favours neither arm."""
    if not folder.exists():
        if start:
            shutil.copytree(start, folder)
        end = processor_seconds() + seconds
        campaign = subprocess.Popen(
            [*command, "--no-reduce", "--time=100h", "--out", folder],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        while processor_seconds() < end:
            if campaign.poll() is not None:
                raise SystemExit(f"this ended early: {shlex.join(command)}")
            time.sleep(0.5)
        campaign.terminate()
        campaign.wait()
    before = figures(start) if start else {}
    return {name: value - before.get(name, 0) for name, value in figures(folder).items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("shapefuzz")
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("--trials", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=120, help="processor time of each campaign")
    parser.add_argument("--start", type=pathlib.Path, help="a campaign that each one resumes")
    options, flags = parser.parse_known_args()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)

    results = {arm: [] for arm in ARMS}
    for seed in range(1, options.trials + 1):
        for arm, own in ARMS.items():
            command = [options.shapefuzz, "fuzz", f"--seed={seed}", *own, *flags]
            folder = options.folder / f"{arm}-{seed}"
            results[arm].append(measure(command, folder, options.seconds, options.start))
    for figure in results["guided"][0]:
        for arm, trials in results.items():
            values = [trial[figure] for trial in trials]
            print(f"{figure:9} {arm:9} median {statistics.median(values):6} of {values}")


if __name__ == "__main__":
    main()
