#!/usr/bin/env python3
"""Measures whether what is new is reported as new. See docs/results.md."""

import argparse
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# A pass, and what a wrapper does to its output. All but two have old bugs.
MISCOMPILES = [
    ("canonicalize", "s/arith.maxsi/arith.maxui/"),
    ("cse", "s/arith.subi/arith.addi/"),
    ("linalg-generalize-named-ops", "s/arith.muli/arith.addi/"),
    ("convert-linalg-to-loops", "s/arith.minsi/arith.minui/"),
    ("one-shot-bufferize", "s/arith.extsi/arith.extui/"),
    ("linalg-fuse-elementwise-ops", "s/arith.xori/arith.ori/"),
    ("lower-affine", "s/arith.cmpi slt/arith.cmpi sle/"),
    ("linalg-fold-unit-extent-dims", "s/arith.andi/arith.ori/"),
    ("fold-memref-alias-ops", "s/arith.addf/arith.subf/"),
    ("transform-interpreter", "s/affine.min/affine.max/"),
]
MAIN = re.compile(r"func\.func @main\((.*?)\)( -> .*)? \{\n((?:.*\n)*?) *return(.*)\n")


def run_json(*command: object) -> Any:
    words = [str(word) for word in (*command, "--json")]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    return json.loads(done.stdout or "{}")


def new_findings(campaign: Path) -> list[Any]:
    reports = [json.loads(file.read_text()) for file in campaign.glob("findings/*/report.json")]
    return [
        report
        for report in reports
        if not {"known", "duplicate_of"} & report.keys() and report.get("baseline") != "fails"
    ]


def planted(arguments: argparse.Namespace) -> None:
    for index in arguments.only or range(len(MISCOMPILES)):
        name, edit = MISCOMPILES[index]
        wrapper = arguments.out / f"opt-{index}"
        wrapper.write_text(
            f'#!/bin/bash\n[[ $* = *{name}* ]] || exec {arguments.tool} "$@"\n'
            f"set -o pipefail\n{arguments.tool} \"$@\" | sed '{edit}'\n"
        )
        wrapper.chmod(0o755)
        campaign = arguments.out / f"campaign-{index}"
        command = [arguments.shapefuzz, "fuzz", "--target=opt", f"--tool={wrapper}"]
        command += [f"--baseline={arguments.tool}", "--time=3m", f"--out={campaign}"]
        with subprocess.Popen(
            [*command, f"--seed={arguments.seed + index}"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            while arguments.after and process.poll() is None and not new_findings(campaign):
                time.sleep(1)
            try:
                process.wait(arguments.after)
            except subprocess.TimeoutExpired:
                process.terminate()
        found = [
            f"{report['verdict']} in {report['blame'].get('pass')} at {report['first_seconds']:.0f} s"
            for report in new_findings(campaign)
        ]
        print(f"{name} {edit}: {'; '.join(found) or 'missed'}", flush=True)


def buried(text: str, other: str) -> str | None:
    """The program, whose @main also does all that the other's does."""
    other = re.sub(r"(%|#(?=map|set))", r"\1z", other)
    first, second = MAIN.search(text), MAIN.search(other)
    if not first or not second or other.count("func.func") > 1 or "memref.global" in other:
        return None

    def joined(parts: list[str]) -> str:
        return ", ".join(part.strip() for part in parts if part.strip())

    returns = [main[4].partition(" : ") for main in (first, second)]
    values, types = (joined([parts[index] for parts in returns]) for index in (0, 2))
    function = f"func.func @main({joined([first[1], second[1]])}) -> ({types}) {{\n"
    function += f"{first[3]}{second[3]}return {values}{' : ' if values else ''}{types}\n"
    aliases = "".join(re.findall(r"^#.*\n", other, re.MULTILINE))
    return aliases + text[: first.start()] + function + text[first.end() :]


def try_buried(arguments: argparse.Namespace, program: Path, case: Path) -> tuple[bool, Any]:
    """Whether its bug shows in a larger program, and the mark that it then gets."""
    text = case.read_text()
    fields = re.findall(r"^// ([a-z-]+): (.*)$", text, re.MULTILINE)
    keys = ("target", "chip", "passes", "tool-flag", "iree-flag", "lowering")
    flags = [f"--{key}={value}" for key, value in fields if key in keys]
    flags += ["--timeout=5s", *([f"--iree={arguments.iree}"] if arguments.iree else [])]
    expected = dict(fields)["expect"].split(": ")[1]
    for seed in range(arguments.seed, arguments.seed + 6):
        gen = [str(program), "gen", "--target=transforms", "--passes=--cse", f"--seed={seed}"]
        if arguments.iree:
            gen[2:4] = ["--target=iree", "--pipeline=dispatches", f"--iree={arguments.iree}"]
        other = subprocess.run(gen, capture_output=True, text=True, check=True).stdout
        file, finding = arguments.out / "buried.mlir", arguments.out / "finding"
        shutil.rmtree(finding, ignore_errors=True)
        file.write_text(buried(text, other) or "")
        large = run_json(program, "check", file, *flags, f"--out={finding}")
        guilty = large.get("blame", {}).get("pass")
        if f"{large.get('verdict')}{f' in {guilty}' if guilty else ''}" != expected:
            continue
        run_json(program, "reduce", finding, "--time=60s", "--timeout=5s")
        small = run_json(program, "check", finding / "reduced.mlir", *flags)
        # A campaign marks a miscompile without a pattern only once it is reduced.
        waits = "pattern" not in large["blame"] and large["verdict"] == "wrong-result"
        return True, small.get("known") or (not waits and large.get("known"))
    return False, None


def left_out(arguments: argparse.Namespace) -> None:
    """Each cause is left out of a copy of the installed files."""
    program = arguments.out / "bin/shapefuzz"
    program.parent.mkdir()
    shutil.copy(arguments.shapefuzz, program)
    os.symlink(arguments.shapefuzz.resolve().parent.parent / "lib", arguments.out / "lib")
    part = "corpus/iree" if arguments.iree else "corpus/mlir"
    corpus = arguments.out / "share/shapefuzz" / part
    cases = sorted((ROOT / part).glob("*.mlir"))
    tries = marked = 0
    for case in [case for case in cases if "// same-cause:" not in case.read_text()]:
        if arguments.causes and case.stem not in arguments.causes:
            continue
        shutil.rmtree(corpus, ignore_errors=True)
        corpus.mkdir(parents=True)
        for other in cases:
            if other != case and f"// same-cause: {case.name}\n" not in other.read_text():
                shutil.copy(other, corpus)
        arguments.seed += 6
        shows, mark = try_buried(arguments, program, case)
        tries += shows
        marked += bool(mark)
        if mark or not shows:
            print(case.name, f"is taken for {mark['reproducer']}" if mark else "does not show")
    print(f"{tries - marked} of {tries} came out as new")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["planted", "left-out"])
    parser.add_argument("--out", type=Path, required=True, help="a new folder")
    parser.add_argument("--shapefuzz", type=Path, default=ROOT / "build/bin/shapefuzz")
    parser.add_argument("--tool", default="mlir-opt-22")
    parser.add_argument("--iree", type=Path, help="left-out then takes IREE's causes")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", type=int, nargs="+", help="the numbers of some miscompiles")
    parser.add_argument("--causes", nargs="+", help="the names of some cases in corpus/")
    parser.add_argument("--after", type=int, help="stop so many seconds after the first finding")
    arguments = parser.parse_args()
    arguments.out = arguments.out.resolve()
    arguments.out.mkdir(parents=True)
    (planted if arguments.measure == "planted" else left_out)(arguments)


if __name__ == "__main__":
    main()
