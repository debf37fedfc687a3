#!/usr/bin/env python3
"""Runs IREE's generated matmul and attention tests for HIP on the emulator.

Use the Python of the IREE release that the checkout is at. The programs are
compiled unchanged. The wheels lack IREE's test runners, so NumPy is the reference.
"""

import argparse
import collections
import dataclasses
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import ml_dtypes  # type: ignore[import-not-found]
import numpy  # type: ignore[import-not-found]

# In the order of the emulator's devices.
CHIPS = ["gfx942", "gfx1100", "gfx950", "gfx90a", "gfx1201", "gfx1151"]
LIBRARY = Path(__file__).parents[2] / "build/lib/shapefuzz/libamdhip64.so"
TOOLS = Path(sys.executable).parent
TYPES = {
    "i8": numpy.int8,
    "ui8": numpy.uint8,
    "i32": numpy.int32,
    "f16": numpy.float16,
    "f32": numpy.float32,
    "f64": numpy.float64,
    "bf16": ml_dtypes.bfloat16,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E4M3FNUZ": ml_dtypes.float8_e4m3fnuz,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f8E5M2FNUZ": ml_dtypes.float8_e5m2fnuz,
    "f8E8M0FNU": ml_dtypes.float8_e8m0fnu,
}
# CMake itself says which tests a chip has.
LISTING = """
cmake_policy(VERSION 3.21)
function(iree_add_all_subdirs)
endfunction()
function(iree_generated_e2e_runner_test)
  message("${ARGV}")
endfunction()
include("${LIST}")
"""

Array = Any


@dataclasses.dataclass
class Suite:
    kind: str
    name: str
    generator_arguments: list[str]
    flags: list[str]


def listed_suites(checkout: Path, kind: str, chip: str) -> list[Suite]:
    with tempfile.NamedTemporaryFile("w", suffix=".cmake") as script:
        print(LISTING, file=script, flush=True)
        command = ["cmake", f"-DLIST={checkout}/tests/e2e/{kind}/CMakeLists.txt", f"-DIREE_ROCM_TEST_TARGET_CHIP={chip}"]
        listing = subprocess.run([*command, "-P", script.name], check=True, capture_output=True, text=True).stderr
    suites = []
    for line in listing.splitlines():
        fields: dict[str, list[str]] = collections.defaultdict(list)
        key = ""
        for word in line.split(";"):
            if re.fullmatch("[A-Z_]+", word):
                key = word
            else:
                fields[key].append(word)
        if fields["DRIVERS"] == ["hip"]:
            suites.append(Suite(kind, fields["NAME"][0], fields["GENERATOR_ARGS"], fields["COMPILER_FLAGS"]))
    return suites


def generate(checkout: Path, suite: Suite, folder: Path) -> list[str]:
    """Writes tests.mlir, and gives the text of each call."""
    subprocess.run(
        [
            sys.executable,
            checkout / f"tests/e2e/{suite.kind}/generate_e2e_{suite.kind}_tests.py",
            f"--output_{suite.kind}_mlir={folder}/tests.mlir",
            f"--output_calls_mlir={folder}/calls.mlir",
            *suite.generator_arguments,
        ],
        check=True,
        env={**os.environ, "PYTHONPATH": str(checkout), "PYTHONDONTWRITEBYTECODE": "1"},
    )
    return (folder / "calls.mlir").read_text().split("description = ")[1:]


def products_in(call: str) -> int:
    sizes = [int(size) for size in re.findall(r"\d+", call.split('"')[1].split(": ")[1])]
    # Attention has batch, M, K1 and K2 in its first product.
    return math.prod(sizes[:4])


def make_input(call: str, name: str) -> tuple[str, Array]:
    """Its element type, and small integers or powers of two, whose products are exact."""
    shape = [int(size) for size in re.findall(rf"%{name}_dim\d = arith.constant (\d+)", call)]
    [element] = re.findall(rf"%{name}_element_type = hal.element_type<(\w+)>", call)
    random = numpy.random.default_rng(list(name.encode()))
    values = random.integers(0, 256, shape) if element == "ui8" else random.integers(-2, 3, shape)
    return element, (2.0**values if element == "f8E8M0FNU" else values).astype(TYPES[element])


def scaled(packed: Array, scales: Array) -> Array:
    nibbles = numpy.stack([packed % 16, packed // 16], -1).astype(numpy.uint8).reshape(len(packed), -1)
    values = nibbles.view(ml_dtypes.float4_e2m1fn).astype(float)
    return values * scales.repeat(values.shape[1] // scales.shape[1], 1)


def expected_result(call: str, inputs: dict[str, Array]) -> Array:
    if "query" in inputs:
        scores = inputs["query"] @ inputs["key"].transpose(0, 2, 1)
        weights = numpy.exp(scores - scores.max(-1, keepdims=True))
        return weights / weights.sum(-1, keepdims=True) @ inputs["value"]
    left, right = (
        inputs[side] if side in inputs else scaled(inputs[side + "_bytes"], inputs[side + "_scales"])
        for side in ("lhs", "rhs")
    )
    return left @ (right.T if "%transpose_rhs = arith.constant 1" in call else right) + inputs.get("acc", 0)


def find_fault(call: str, chip: str, folder: Path) -> str | None:
    [(function, arguments)] = re.findall(r"call @module\.(\w+)\((.*?)\)", call)
    command = [str(TOOLS / "iree-run-module"), f"--device=hip://{CHIPS.index(chip)}", f"--hip_dylib_path=file:{LIBRARY}"]
    command += [f"--module={folder}/tests.vmfb", f"--function={function}"]
    inputs = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in re.findall(r"\w+", arguments):
            if name == "scale":
                command.append("--input=1.0")
                continue
            element, values = make_input(call, name)
            values.tofile(f"{scratch}/{name}")
            command.append(f"--input={'x'.join(map(str, values.shape))}x{element}=@{scratch}/{name}")
            inputs[name] = values.astype(float)
        diagnoses = Path(scratch, "diagnoses")
        diagnoses.touch()
        run = subprocess.run(
            [*command, f"--output=@{scratch}/result"],
            check=False,
            capture_output=True,
            text=True,
            env={**os.environ, "SHAPEFUZZ_EMULATOR_DIAGNOSES": str(diagnoses), "SHAPEFUZZ_EMULATOR_STEP_LIMIT": str(2**40)},
        )
        for diagnosis in map(json.loads, diagnoses.read_text().splitlines()):
            return f"{function}: {diagnosis['kind']}: {diagnosis['message']}"
        if run.returncode:
            return f"{function}: {run.stderr.strip()}"
        result_type = "f16" if "query" in inputs else re.findall(r"into_\w+x([if]\d+)", function)[0]
        actual = numpy.fromfile(f"{scratch}/result", TYPES[result_type])
    tolerance = 0.02 if "query" in inputs else 0
    agrees = numpy.allclose(actual, expected_result(call, inputs).ravel(), rtol=0, atol=tolerance)
    return None if agrees else f"{function}: wrong result"


def run_suite(suite: Suite, chip: str, arguments: argparse.Namespace) -> tuple[str, str]:
    """A verdict and its reason. Any diagnosis counts against the suite."""
    folder = arguments.cache / chip / suite.name
    folder.mkdir(parents=True, exist_ok=True)
    every_call = generate(arguments.checkout, suite, folder)
    calls = [call for call in every_call if products_in(call) <= arguments.most_products]
    if not calls:
        return "too large", f"{min(map(products_in, every_call))} products"
    if not (folder / "tests.vmfb").exists():
        command = [TOOLS / "iree-compile", folder / "tests.mlir", "--iree-hal-target-device=hip", *suite.flags]
        compiled = subprocess.run([*command, "-o", folder / "tests.vmfb"], check=False, capture_output=True, text=True)
        if compiled.returncode:
            return "fail", "does not compile: " + compiled.stderr.partition("\n")[0]
    for call in calls:
        if fault := find_fault(call, chip, folder):
            return "fail", fault
    return "pass", f"{len(calls)} of {len(every_call)} calls"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="IREE's source")
    parser.add_argument("cache", type=Path, help="a folder to keep this release's compiled modules in")
    parser.add_argument("--only", default="", help="run the lines, such as 'gfx942 e2e_matmul_cdna3_dt_i8', that match")
    parser.add_argument("--most-products", type=int, default=2**31, help="leave out larger calls")
    arguments = parser.parse_args()
    failures = 0
    for chip in CHIPS:
        verdicts: collections.Counter[str] = collections.Counter()
        for kind in ("matmul", "attention"):
            for suite in listed_suites(arguments.checkout, kind, chip):
                if re.search(arguments.only, f"{chip} {suite.name}"):
                    verdict, reason = run_suite(suite, chip, arguments)
                    verdicts[verdict] += 1
                    print(f"{verdict:10} {chip} {suite.name}: {reason}", flush=True)
        print(f"{chip}: {verdicts['pass']} pass, {verdicts['too large']} too large, {verdicts['fail']} fail")
        failures += verdicts["fail"]
    return int(failures > 0)


if __name__ == "__main__":
    raise SystemExit(main())
