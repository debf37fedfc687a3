#!/usr/bin/env python3
"""Measures what generated programs reach in IREE; docs/results.md has the figures."""
import argparse
import collections
import concurrent.futures
import functools
import json
import pathlib
import re
import subprocess
from typing import Any

Json = dict[str, Any]
AIMS = ("iree-llvmgpu-vector-distribute", "iree-codegen-propagate-reshapes-by-expansion", "iree-codegen-materialize-device-encoding",
        "iree-codegen-gpu-pack-partial-reductions", "iree-codegen-gpu-expand-dimensions", "iree-dispatch-creation-fold-unit-extent-dims")
# These only run other passes.
RUNNERS = {"iree-hal-configure-executables", "iree-hal-configure-target-executable-variants", "iree-hal-translate-all-executables",
           "iree-hal-translate-target-executable-variants", "iree-llvmgpu-lower-executable-target", "iree-op-pipeline-adaptor"}
TUNED = ("gemm", "gemm", "rows", "whole", "convolution")
BANNER = re.compile(r"^// -----// IR Dump Before \S+?:? \(?([\w-]+)", re.MULTILINE)


def shapefuzz(arguments: argparse.Namespace, *words: str) -> Json:
    command = [arguments.shapefuzz, *words, "--target=iree", f"--iree={arguments.iree}", "--json"]
    answer: Json = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    return answer


def passes_on_kernels(arguments: argparse.Namespace, case: Json) -> set[str]:
    """The passes that run between the sources of the case's executables and their LLVM dialect."""
    command = [arguments.iree / "iree-compile", "-", "--iree-hal-target-device=hip", f"--iree-rocm-target={case['chip']}",
               "--mlir-disable-threading", *case["iree_flags"]]
    sources = subprocess.run([*command, "--compile-to=executable-sources"], input=case["text"], capture_output=True, text=True, check=False)
    log = subprocess.run([*command, "--compile-from=executable-sources", "--compile-to=executable-targets", "--mlir-print-ir-before-all",
                          "--mlir-print-skip-regions"], input=sources.stdout, capture_output=True, text=True, check=False).stderr
    return set(BANNER.findall(log))


def coverage(arguments: argparse.Namespace) -> None:
    stats = json.loads((arguments.out / "stats.json").read_text())
    changed = collections.Counter({name: counts["changed"] for name, counts in stats["passes"].items()})
    unconcluded = sum(stats["verdicts"][verdict] for verdict in ("undefined-input", "unsupported", "tool-error"))
    print(f"{stats['cases']} cases, {stats['runnable']} modules, {unconcluded} without a conclusion ({unconcluded / stats['cases']:.1%})")
    for name in AIMS:
        # A pass before code generation also counts the cases that gave no module, so all of those are taken off.
        count = changed[name] - (stats["cases"] - stats["runnable"] if "dispatch-creation" in name else 0)
        print(f"{name}: {count / stats['runnable']:.1%} of the modules")
    drawn = shapefuzz(arguments, "gen", f"--seed={arguments.seed}", f"--count={arguments.programs}")["programs"]
    cases = [case for case in drawn if case["chip"] != "cpu" and case["pipeline"] != "dispatches"]
    with concurrent.futures.ThreadPoolExecutor(arguments.jobs) as pool:
        ran = set().union(*pool.map(functools.partial(passes_on_kernels, arguments), cases))
    passes = {name for name in ran if not re.search("verify|check-resource", name)} - RUNNERS
    idle = sorted(name for name in passes if not changed[name])
    print(f"{len(passes) - len(idle)} of {len(passes)} passes changed a case. These did not:", *idle, sep="\n  ")


def check_lowering(arguments: argparse.Namespace, seed: int) -> Json | None:
    case = shapefuzz(arguments, "gen", f"--seed={seed}", f"--pipeline={TUNED[seed % len(TUNED)]}")["programs"][0]
    if "lowering" not in case:
        return None
    program = arguments.out / f"{seed}.mlir"
    program.write_text(case["text"])
    result = shapefuzz(arguments, "check", str(program), f"--chip={case['chip']}", f"--lowering={case['lowering']}",
                       *(f"--iree-flag={flag}" for flag in case["iree_flags"]))
    program.with_suffix(".json").write_text(json.dumps(result))
    return result | {"file": str(program)}


def lowerings(arguments: argparse.Namespace) -> None:
    """Lists each failure that its lowering may have caused, which a campaign would count under an earlier one."""
    arguments.out.mkdir(parents=True, exist_ok=True)
    verdicts: collections.Counter[str] = collections.Counter()
    with concurrent.futures.ThreadPoolExecutor(arguments.jobs) as pool:
        seeds = range(arguments.seed, arguments.seed + arguments.programs)
        for result in filter(None, pool.map(functools.partial(check_lowering, arguments), seeds)):
            blame = result.get("blame", {})
            verdicts[result["verdict"]] += 1
            if result["verdict"] != "pass" and blame.get("needs_lowering", True):
                print(f"{result['file']}: {result['verdict']} in {blame.get('pass')}: {result['message'][:160]}", flush=True)
    print(dict(verdicts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("coverage", "lowerings"))
    parser.add_argument("--out", type=pathlib.Path, required=True, help="the campaign, or a folder for the programs")
    parser.add_argument("--iree", type=pathlib.Path, required=True)
    parser.add_argument("--shapefuzz", default="build/bin/shapefuzz")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--programs", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()
    {"coverage": coverage, "lowerings": lowerings}[arguments.measure](arguments)


if __name__ == "__main__":
    main()
