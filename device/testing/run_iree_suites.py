#!/usr/bin/env python3
"""Runs IREE's own end-to-end tests for HIP on the emulator.

Use the Python of the IREE release that the checkout is at. The test files are
compiled unchanged. The wheels lack IREE's `check` module, so this supplies one.
"""

import argparse
import collections
import hashlib
import json
import multiprocessing
import os
import pathlib
import re
import shlex
import subprocess
import tempfile

import ml_dtypes
import numpy
from iree import runtime
from iree.compiler import version
from iree.compiler.tools.binaries import find_tool

SUITES = ["stablehlo_ops", "tosa_ops", "tensor_ops", "linalg"]
# In the order of the emulator's devices.
CHIPS = ["gfx942", "gfx1100", "gfx950", "gfx90a", "gfx1201", "gfx1151"]
LIBRARY = pathlib.Path(__file__).parents[2] / "build/lib/shapefuzz/libamdhip64.so"
SECONDS_PER_FILE = 600

Type = runtime.HalElementType
FLOATS = {
    Type.FLOAT_16: numpy.float16,
    Type.FLOAT_32: numpy.float32,
    Type.FLOAT_64: numpy.float64,
    Type.BFLOAT_16: ml_dtypes.bfloat16,
    Type.FLOAT_8_E4M3_FN: ml_dtypes.float8_e4m3fn,
    Type.FLOAT_8_E4M3_FNUZ: ml_dtypes.float8_e4m3fnuz,
    Type.FLOAT_8_E5M2: ml_dtypes.float8_e5m2,
    Type.FLOAT_8_E5M2_FNUZ: ml_dtypes.float8_e5m2fnuz,
    Type.FLOAT_8_E8M0_FNU: ml_dtypes.float8_e8m0fnu,
}


def listed_tests(folder):
    """The files and compiler flags of the folder's first suite for HIP."""
    text = (folder / "CMakeLists.txt").read_text()
    for rule in re.findall(r"^iree_check_\w+\((.*?)^\)", text, re.S | re.M):
        fields = collections.defaultdict(list)
        for word in shlex.split(rule, comments=True):
            if re.fullmatch("[A-Z_]+", word):
                values = fields[word]
            else:
                values.append(word)
        if fields["DRIVER"] == ["hip"]:
            return [(folder / name, fields["COMPILER_FLAGS"]) for name in fields["SRCS"]]
    raise SystemExit(f"{folder} has no suite for HIP")


def compile_test(source, flags, chip, cache):
    flags = ["--iree-hal-target-backends=rocm", f"--iree-rocm-target={chip}", *flags]
    key = hashlib.sha1(repr([version.VERSION, flags, source.read_text()]).encode())
    module = cache / f"{source.stem}-{chip}-{key.hexdigest()[:12]}.vmfb"
    if not module.exists():
        command = [find_tool("iree-compile"), source, *flags, "--mlir-disable-threading", "-o", module]
        subprocess.run(command, check=True, capture_output=True, text=True)
    return module


class Checks:
    """IREE's `check` module: exact checks compare bytes, the others as NumPy does."""

    def __init__(self, device):
        self.device = device
        self.outcomes = []

    def module(self):
        interface = runtime.PyModuleInterface("check", lambda _: self)
        interface.export("expect_true", "0i_v", Checks.expect_true)
        interface.export("expect_false", "0i_v", Checks.expect_false)
        interface.export("expect_eq", "0rrr_v", Checks.expect_eq)
        interface.export("expect_almost_eq", "0rrrff_v", Checks.expect_almost_eq)
        return interface.create()

    def download(self, reference):
        """The shape and element type of a buffer view, and its bytes."""
        view = reference.deref(runtime.HalBufferView)
        raw = runtime.HalBufferView(view.get_buffer(), [view.byte_length], Type.UINT_8)
        return (view.shape, view.element_type), runtime.DeviceArray(self.device, raw).to_host()

    def expect_true(self, value):
        self.outcomes.append(value != 0)

    def expect_false(self, value):
        self.outcomes.append(value == 0)

    def expect_eq(self, _, actual, expected):
        (a_type, a), (b_type, b) = self.download(actual), self.download(expected)
        self.outcomes.append(a_type == b_type and numpy.array_equal(a, b))

    def expect_almost_eq(self, _, actual, expected, atol, rtol):
        (a_type, a), (b_type, b) = self.download(actual), self.download(expected)
        a, b = (side.view(FLOATS[Type(a_type[1])]).astype(float) for side in (a, b))
        self.outcomes.append(a_type == b_type and numpy.allclose(a, b, rtol, atol, equal_nan=True))


def run_functions(path, chip, report):
    """Sends the number of checks, and the functions in which one failed."""
    instance = runtime.VmInstance()
    device = runtime.get_device(f"hip://{CHIPS.index(chip)}")
    checks = Checks(device)
    module = runtime.VmModule.copy_buffer(instance, path.read_bytes())
    hal = runtime.create_hal_module(instance, device)
    context = runtime.VmContext(instance, modules=[hal, checks.module(), module])
    failed = []
    for name in module.function_names:
        if name.startswith("__") or "$" in name:
            continue
        first = len(checks.outcomes)
        context.invoke(module.lookup_function(name), runtime.VmVariantList(0), runtime.VmVariantList(0))
        if not all(checks.outcomes[first:]):
            failed.append(name)
    report.put((len(checks.outcomes), failed))


def run_test(module, chip):
    """A verdict and its reason. Any diagnosis counts against the file."""
    report = multiprocessing.SimpleQueue()
    with tempfile.NamedTemporaryFile("r") as diagnoses:
        os.environ["SHAPEFUZZ_EMULATOR_DIAGNOSES"] = diagnoses.name
        child = multiprocessing.Process(target=run_functions, args=(module, chip, report))
        child.start()
        child.join(SECONDS_PER_FILE)
        child.kill()
        for diagnosis in map(json.loads, diagnoses):
            verdict = "unsupported" if diagnosis["kind"] == "unsupported" else "fail"
            return verdict, f"{diagnosis['kind']}: {diagnosis['message']}"
    if report.empty():
        return "fail", "the runtime did not finish"
    count, failed = report.get()
    if failed:
        return "fail", "wrong results in " + ", ".join(failed)
    return "pass" if count else "fail", f"{count} checks"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=pathlib.Path, help="IREE's source")
    parser.add_argument("cache", type=pathlib.Path, help="a folder to keep compiled modules in")
    parser.add_argument("--only", default="", help="run the lines, such as 'gfx942 linalg/index.mlir', that match")
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    os.environ["IREE_HIP_DYLIB_PATH"] = f"file:{LIBRARY.resolve(strict=True)}"
    tests = [test for suite in SUITES for test in listed_tests(arguments.checkout / "tests/e2e" / suite)]
    totals = {chip: collections.Counter() for chip in CHIPS}
    for source, flags in tests:
        for chip in CHIPS:
            name = f"{chip} {source.parent.name}/{source.name}"
            if not re.search(arguments.only, name):
                continue
            try:
                verdict, reason = run_test(compile_test(source, flags, chip, arguments.cache), chip)
            except subprocess.CalledProcessError as error:
                verdict, reason = "fail", "does not compile: " + error.stderr.partition("\n")[0]
            totals[chip][verdict] += 1
            print(f"{verdict:11} {name}: {reason}", flush=True)
    for chip, counts in totals.items():
        print(f"{chip}: {counts['pass']} pass, {counts['unsupported']} unsupported, {counts['fail']} fail")
    return any(counts["fail"] for counts in totals.values())


if __name__ == "__main__":
    raise SystemExit(main())
