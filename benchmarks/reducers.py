#!/usr/bin/python3
"""Measures reducers; docs/results.md has the commands and the figures."""

import argparse
import json
import math
import pathlib
import random
import re
import resource
import shlex
import shutil
import statistics
import string
import subprocess
import tempfile
import time

import psutil


def processor_seconds(process):
    """Of a running process and all below it, ended or not."""
    total = 0.0
    for member in [process, *process.children(recursive=True)]:
        try:
            total += sum(member.cpu_times()[:4])
        except psutil.NoSuchProcess:
            pass
    return total


def timed(command, folder, limit=math.inf):
    """Returns the output, processor seconds and wall seconds of a command,
    which is interrupted after `limit` seconds of processor time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.monotonic()
    seen = 0.0
    with tempfile.TemporaryFile("w+") as output:
        process = psutil.Popen(command, cwd=folder, stdout=output, stdin=subprocess.DEVNULL,
                               stderr=subprocess.DEVNULL)
        while process.poll() is None:
            time.sleep(0.02 if limit == math.inf else 0.5)
            if limit < math.inf and (seen := max(seen, processor_seconds(process))) > limit:
                for member in [*process.children(recursive=True), process]:
                    try:
                        member.kill()
                    except psutil.NoSuchProcess:
                        pass
                process.wait()
        output.seek(0)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        spent = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return output.read(), max(spent, seen), time.monotonic() - start


def count_ops(file):
    """As stats.json counts: all but the modules, the function and a schedule."""
    generic = subprocess.run(["mlir-opt-22", "--mlir-print-op-generic", file],
                             capture_output=True, text=True, check=True).stdout
    names = re.findall(r'"(\w+\.[\w.]+)"\(', generic)
    return sum(not re.match(r"builtin\.module|transform\.", name) for name in names) - 1


def reduce(arguments, *words):
    """With -o, a finding's folder stays as it is."""
    with tempfile.TemporaryDirectory() as folder:
        output, processor, wall = timed(
            [arguments.shapefuzz, "reduce", "--json", "-o", f"{folder}/out.mlir", *words], ".")
    return json.loads(output or "{}"), processor, wall


def findings_of(campaign):
    """An id is a hash, so this order picks nothing."""
    return sorted((campaign / "findings").iterdir())


def measure_findings(arguments):
    rows = []
    for campaign in arguments.campaigns:
        for finding in findings_of(campaign)[:arguments.count]:
            result, processor, wall = reduce(arguments, finding)
            stored = json.loads((finding / "report.json").read_text())
            # A finding that did not reduce counts with its whole size.
            ops = result["ops"] if "ops" in result else count_ops(finding / "original.mlir")
            rows.append((stored["target"], ops, processor, wall))
            print(f"{finding.name} {stored['target']} {stored['verdict']}: "
                  f"{result.get('ops_before', 'not reduced,')} -> {ops} ops, "
                  f"{result.get('candidates', 0)} candidates, "
                  f"{processor:.1f} s processor, {wall:.1f} s wall", flush=True)
            if arguments.show:
                print(result.get("reproduce"), result.get("program"), sep="\n", flush=True)
    for target in ["all", *sorted({row[0] for row in rows})]:
        _, ops, processor, wall = zip(*(row for row in rows if target in ("all", row[0])))
        print(f"{target}: {len(ops)} findings, median {statistics.median(ops)} ops, "
              f"{sum(count <= 10 for count in ops)} with at most 10, largest {max(ops)}; "
              f"median {statistics.median(processor):.1f} s processor, "
              f"{statistics.median(wall):.1f} s wall")


T = "tensor<4x6xi32>"
# Each takes the newest value, $a, and an older one, $b, and gives $r.
FILLERS = [
    "$r = arith.addi $a, $b : $T",
    "$r = linalg.sub ins($a, $b : $T, $T) outs($b : $T) -> $T",
    """$r.c = tensor.collapse_shape $a [[0, 1]] : $T into tensor<24xi32>
  $r.e = tensor.expand_shape $r.c [[0, 1]] output_shape [6, 4] : tensor<24xi32> into tensor<6x4xi32>
  $r = linalg.transpose ins($r.e : tensor<6x4xi32>) outs($b : $T) permutation = [1, 0]""",
    """$r.s = tensor.extract_slice $b[1, 2] [2, 3] [1, 1] : $T to tensor<2x3xi32>
  $r.i = tensor.insert_slice $r.s into $b[0, 0] [2, 3] [2, 2] : tensor<2x3xi32> into $T
  $r = arith.xori $a, $r.i : $T""",
]
# Two bugs of MLIR 22.1.8, and the passes that show them.
BURIED = {
    "wrong-result": ("--cse --canonicalize", """\
$r.f:2 = scf.forall ($r.i) in (1) shared_outs($r.x = $a, $r.y = $b) -> ($T, $T) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice $a into $r.y[0, 0] [4, 6] [1, 1] : $T into $T
      tensor.parallel_insert_slice $b into $r.x[0, 0] [4, 6] [1, 1] : $T into $T
    }
  }
  $r = arith.subi $r.f#0, $r.f#1 : $T"""),
    "crash": ("--cse --sf-decompose-permutations", """\
$r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>,
      affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins($a, %s : $T, i32) outs($b : $T) {
  ^bb0($r.x: i32, $r.y: i32, $r.o: i32):
    $r.z = arith.addi $r.x, $r.y : i32
    linalg.yield $r.z : i32
  } -> $T"""),
}


def bury(bug, ops, seed):
    """A function of `ops` ops, without the nested ones, that all lead to its result."""
    choose = random.Random(seed)
    values, lines, place = ["%y", "%x"], [], choose.randrange(ops // 4, ops * 3 // 4)
    while ops > 0:
        step = choose.choice(FILLERS)
        ops -= step.count("\n") + 1
        if bug and ops <= place:
            step, bug = bug, None
        result = f"%v{len(values)}"
        lines.append(string.Template(step).substitute(
            T=T, a=values[-1], b=choose.choice(values[-20:-1]), r=result))
        values.append(result)
    body = "\n  ".join([*lines, f"return {values[-1]} : {T}"])
    return f"func.func @main(%x: {T}, %y: {T}, %s: i32) -> {T} {{\n  {body}\n}}\n"


def measure_buried(arguments):
    for verdict, (passes, bug) in BURIED.items():
        with tempfile.NamedTemporaryFile("w", suffix=".mlir") as file:
            print(bury(bug, arguments.ops, arguments.seed), file=file, flush=True)
            result, processor, wall = reduce(arguments, file.name, "--target=transforms",
                                             "--passes=" + passes)
        if result.get("verdict") != verdict:
            raise SystemExit(f"expected a {verdict}: {result}")
        print(f"{verdict}: {result['ops_before']} -> {result['ops']} ops, "
              f"{result['candidates']} candidates, {processor:.1f} s processor, {wall:.1f} s wall",
              result["program"], sep="\n", flush=True)


def write_script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def write_test(arguments, stored, folder):
    """Exits with 0 for a file that has the finding's verdict and blame."""
    blame = stored["blame"]
    wanted = [("verdict", stored["verdict"]), ("pass", blame.get("pass")),
              ("pattern", blame.get("pattern")), ("op", blame.get("schedule_step", {}).get("op"))]
    check = shlex.join([str(arguments.shapefuzz), "check", "--json", "--target=transforms",
                        "--passes=" + stored["passes"]])
    write_script(folder / "zero.sh", " &&\n".join(
        [f'{{ out=$({check} "${{1:-case.mlir}}" 2>&1); [ $? = 1 ]; }}'] +
        ['printf %s "$out" | grep -qF ' + shlex.quote(f'"{key}": {json.dumps(value)}')
         for key, value in wanted if value]))


def mlir_reduce_command(folder):
    """mlir-reduce cannot parse a transform schedule, so it gets the rest of the
    file and its test puts the schedule back. For that test, 1 is interesting."""
    text = (folder / "case.mlir").read_text()
    start = text.find("  module attributes {transform.")
    if start < 0:
        start = text.rindex("}")
    (folder / "payload.mlir").write_text(text[:start] + "}\n")
    (folder / "schedule.txt").write_text(text[start:])
    write_script(folder / "whole.sh", 'grep -vx "}" "$1" | cat - schedule.txt >out.mlir')
    write_script(folder / "one.sh", './whole.sh "$1"; ! ./zero.sh out.mlir')
    return ["sh", "-c", "mlir-reduce-22 payload.mlir -o small.mlir "
            "'--reduction-tree=traversal-mode=0 test=./one.sh'; ./whole.sh small.mlir"]


def run_reducer(arguments, reducer, stored, folder):
    """Leaves the result in case.mlir, and returns the processor seconds."""
    commands = {
        "cvise": ["cvise", "--n=1", "--not-c", "--tidy", "./zero.sh", "case.mlir"],
        "mlir-reduce": mlir_reduce_command(folder),
        "shapefuzz": [arguments.shapefuzz, "reduce", "case.mlir", "-o", "out.mlir",
                      "--target=transforms", "--passes=" + stored["passes"]],
    }
    _, processor, _ = timed(commands[reducer], folder, arguments.limit)
    result = folder / "out.mlir"
    if result.exists() and subprocess.run(["./zero.sh", result], cwd=folder).returncode == 0:
        result.replace(folder / "case.mlir")
    return processor


def compare_reducers(arguments):
    compared = 0
    for finding in findings_of(arguments.campaign):
        stored = json.loads((finding / "report.json").read_text())
        cells = []
        for reducer in arguments.reducers:
            with tempfile.TemporaryDirectory() as name:
                folder = pathlib.Path(name)
                case = shutil.copy(finding / "original.mlir", folder / "case.mlir")
                write_test(arguments, stored, folder)
                # A text reducer cannot cut stored inputs to a new signature.
                if subprocess.run(["./zero.sh"], cwd=folder).returncode != 0:
                    break
                processor = run_reducer(arguments, reducer, stored, folder)
                cells.append(f"{reducer} {count_ops(case)} ops, {case.stat().st_size} bytes, "
                             f"{processor:.1f} s")
        if not cells:
            print(f"{finding.name} needs its stored inputs", flush=True)
            continue
        original = finding / "original.mlir"
        print(f"{finding.name} {stored['verdict']}, {count_ops(original)} ops, "
              f"{original.stat().st_size} bytes: " + "; ".join(cells), flush=True)
        if (compared := compared + 1) == arguments.count:
            break


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shapefuzz", type=lambda path: pathlib.Path(path).resolve(),
                        default="build/bin/shapefuzz")
    commands = parser.add_subparsers(required=True)

    findings = commands.add_parser("findings", help="size and time over campaigns' findings")
    findings.add_argument("campaigns", nargs="+", type=pathlib.Path)
    findings.add_argument("--count", type=int, default=50, help="from each campaign")
    findings.add_argument("--show", action="store_true", help="print each result")
    findings.set_defaults(run=measure_findings)

    buried = commands.add_parser("buried", help="two bugs, each among many live ops")
    buried.add_argument("--ops", type=int, default=2000)
    buried.add_argument("--seed", type=int, default=0)
    buried.set_defaults(run=measure_buried)

    compare = commands.add_parser("compare", help="three reducers on the same findings")
    compare.add_argument("campaign", type=pathlib.Path, help="of --target transforms")
    compare.add_argument("--count", type=int, default=10)
    compare.add_argument("--limit", type=float, default=60, help="processor seconds for each")
    compare.add_argument("--reducers", nargs="+", default=["shapefuzz", "mlir-reduce", "cvise"])
    compare.set_defaults(run=compare_reducers)

    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
