#!/usr/bin/env python3
"""Counts the distinct causes that campaigns find from an empty folder, seed by seed.

    benchmarks/causes.py --out FOLDER --arm 'now=build/bin/shapefuzz --no-known-bugs' \\
        --arm 'then=old/shapefuzz' --target transforms

An arm is a name, a program and its own flags of `fuzz`. Other flags go to all arms.
A campaign that FOLDER already holds is not run again.
"""

import argparse
import ctypes
import json
import os
import shlex
import shutil
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PR_SET_CHILD_SUBREAPER = 36


def ticks_below(pid: int) -> int:
    """Of a process and all its descendants so far, living or not."""
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    except OSError:
        return 0
    return sum(map(int, ticks)) + sum(ticks_below(int(child)) for child in children)


def run_campaign(command: list[str], folder: Path, seconds: int) -> None:
    """The limit is on processor time, so that a busy machine favours no arm."""
    unfinished = folder.with_name(folder.name + ".unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    end = ticks_below(os.getpid()) + seconds * os.sysconf("SC_CLK_TCK")
    with subprocess.Popen(
        [*command, "--time=100h", f"--out={unfinished}"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as campaign:
        while ticks_below(os.getpid()) < end:
            if campaign.poll() is not None:
                raise SystemExit(f"this ended early: {shlex.join(command)}")
            time.sleep(0.5)
        campaign.terminate()
    unfinished.rename(folder)


def findings_in(folder: Path) -> dict[str, Any]:
    """Without duplicates."""
    files = folder.glob("findings/*/report.json")
    reports = {file.parent.name: json.loads(file.read_text()) for file in files}
    return {name: report for name, report in reports.items() if "duplicate_of" not in report}


def regroup(judge: str, flags: list[str], folder: Path) -> None:
    command = [judge, "fuzz", *flags, "--runs=1", "--seed=1", "--no-reduce", f"--out={folder}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1, 3):
        raise SystemExit(done.stderr)


def count(judge: str, flags: list[str], folder: Path) -> dict[str, int]:
    """One program reduces and groups the findings of every arm, and marks its shipped bugs."""
    judged = folder.with_name(folder.name + ".judged")
    if not judged.exists():
        copy = folder.with_name(folder.name + ".unfinished")
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(folder, copy)
        regroup(judge, flags, copy)
        for name, report in findings_in(copy).items():
            if "known" not in report and report.get("reduction_pending"):
                command = [judge, "reduce", str(copy / "findings" / name), "--time=5s"]
                subprocess.run(command, capture_output=True, check=False)
        regroup(judge, flags, copy)
        copy.rename(judged)
    alone = [
        report
        for name, report in findings_in(judged).items()
        if (folder / "findings" / name).exists()
    ]
    listed = {report["known"]["name"] for report in alone if "known" in report}
    return {
        "cases": json.loads((folder / "stats.json").read_text())["cases"],
        "listed causes": len(listed),
        "all causes": len(listed) + sum("known" not in report for report in alone),
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--arm", action="append", required=True, metavar="NAME=COMMAND")
    parser.add_argument("--judge", default=str(ROOT / "build/bin/shapefuzz"))
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument("--seconds", type=int, default=600, help="processor time of a campaign")
    options, flags = parser.parse_known_args()
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)

    for arm in options.arm:
        name, _, command = arm.partition("=")
        program, *own = shlex.split(command)
        counts = []
        for seed in options.seeds:
            folder = options.out / f"{name}-{seed}"
            if not folder.exists():
                fuzz = [program, "fuzz", f"--seed={seed}", *own, *flags]
                run_campaign(fuzz, folder, options.seconds)
            counts.append(count(options.judge, flags, folder))
        for figure in counts[0]:
            values = [trial[figure] for trial in counts]
            print(f"{name:10} {figure:14} mean {statistics.mean(values):8.1f} of {values}")


if __name__ == "__main__":
    main()
