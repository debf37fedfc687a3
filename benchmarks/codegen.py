#!/usr/bin/env python3
"""Measures how far shapefuzz sees into IREE's code generation; docs/results.md has the figures."""
import argparse
import collections
import concurrent.futures
import functools
import json
import pathlib
import subprocess
from typing import Any

Json = dict[str, Any]
FAMILIES = ("whole", "convolution", "matmul", "reduction")
CHIPS = ("gfx942", "gfx1100")
DISTRIBUTING = ("iree-codegen-gpu-distribute-forall", "iree-llvmgpu-vector-distribute")


def shapefuzz(arguments: argparse.Namespace, *words: str) -> Json:
    command = [arguments.shapefuzz, *words, "--target=iree", f"--iree={arguments.iree}", "--json"]
    answer: Json = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    return answer


def generate(arguments: argparse.Namespace, seed: int) -> tuple[pathlib.Path, str]:
    """A program, and the chip to compile it for."""
    family = FAMILIES[seed % len(FAMILIES)]
    shapefuzz(arguments, "gen", f"--seed={seed}", f"--pipeline={family}", f"--out={arguments.out}")
    return arguments.out / f"{seed}.mlir", CHIPS[seed // len(FAMILIES) % len(CHIPS)]


def check_every_pass(arguments: argparse.Namespace, seed: int) -> list[Json]:
    program, chip = generate(arguments, seed)
    result = shapefuzz(arguments, "check", str(program), f"--chip={chip}", "--every-pass")
    program.with_suffix(".json").write_text(json.dumps(result))
    return [result | {"file": str(program)}]


def check_dumps(arguments: argparse.Namespace, seed: int) -> list[Json]:
    program, chip = generate(arguments, seed)
    folder = program.with_suffix("")
    flags = [f"--iree-hal-dump-executable-{kind}-to={folder}" for kind in ("sources", "configurations", "benchmarks")]
    subprocess.run([arguments.iree / "iree-compile", program, "--iree-hal-target-device=hip", f"--iree-rocm-target={chip}",
                    "--compile-to=hal", *flags], capture_output=True, check=False)
    return [shapefuzz(arguments, "check", str(dump), f"--chip={chip}") | {"file": str(dump)}
            for dump in sorted(folder.glob("*.mlir"))]


def group_of(steps: list[Json]) -> str:
    passes = {step["pass"] for step in steps}
    if DISTRIBUTING[1] in passes:
        return "VectorDistribute"
    if "iree-gpu-distribute-inner-tiled-to-lanes" in passes:
        return "matrix instructions"
    return "plain TileAndFuse" if DISTRIBUTING[0] in passes else "others, those blamed early, and host code that cannot be run"


def print_steps(results: list[Json]) -> None:
    groups: dict[str, list[list[Json]]] = collections.defaultdict(list)
    for result in results:
        kernels: dict[str, list[Json]] = collections.defaultdict(list)
        for step in result.get("steps", []):
            if step["stage"] != "transform":
                kernels[step.get("dispatch", "host")].append(step)
        for steps in kernels.values():
            groups[group_of(steps)].append(steps)
    for name, members in sorted(groups.items()):
        steps = [step for member in members for step in member]
        proved = [step for step in steps if step.get("proof") == "proved"]
        distributed = sum(any(step["pass"] in DISTRIBUTING and step.get("proof") == "proved" for step in member)
                          for member in members)
        print(f"{name}: {len(members)} kernels, {len(steps)} steps, "
              f"{sum(step['judged'] for step in steps) / len(steps):.1%} judged, {len(proved) / len(steps):.1%} proved; "
              f"distribution to threads proved in {distributed}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("steps", "dumps"))
    parser.add_argument("--iree", type=pathlib.Path, required=True)
    parser.add_argument("--out", type=pathlib.Path, required=True, help="gets the programs and their results")
    parser.add_argument("--shapefuzz", default="build/bin/shapefuzz")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--programs", type=int, default=300)
    parser.add_argument("-j", type=int, default=1)
    arguments = parser.parse_args()
    check = functools.partial(check_every_pass if arguments.what == "steps" else check_dumps, arguments)
    with concurrent.futures.ThreadPoolExecutor(arguments.j) as pool:
        batches = pool.map(check, range(arguments.seed, arguments.seed + arguments.programs))
        results = [result for batch in batches for result in batch]
    for result in results:
        if result.get("verdict") != "pass":
            print(result["file"], result.get("verdict"), result.get("blame", {}).get("pass", ""),
                  str(result.get("message", result.get("error")))[:300])
    print(dict(collections.Counter(result.get("verdict") for result in results)))
    print_steps(results)


if __name__ == "__main__":
    main()
