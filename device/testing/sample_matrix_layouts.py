#!/usr/bin/env python3
"""Prints matrix_layouts.txt, by asking AMD's Matrix Instruction Calculator.

usage: sample_matrix_layouts.py PATH/TO/matrix_calculator.py [SAMPLES]

With SAMPLES large enough, every (block, i, j, k) of every instruction is listed.
"""

import itertools
import random
import re
import subprocess
import sys

# The calculator does not know CDNA4.
TARGETS = [
    ("gfx942", "cdna3", "64"),
    ("gfx1100", "rdna3", "32"),
    ("gfx1100", "rdna3", "64"),
    ("gfx90a", "cdna2", "64"),
    ("gfx1201", "rdna4", "32"),
    ("gfx1201", "rdna4", "64"),
]
NOT_EMULATED = re.compile("xf32|swmmac")


def ask(*arguments):
    command = [sys.executable, sys.argv[1], *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def places(cell):
    """'v1{3}.[31:16] v1{19}.[31:16]' becomes [(3, 48), (19, 48)]: lanes and bits."""
    found = re.findall(r"v(?:\[\d+:)?(\d+)\]?\{(\d+)\}(?:\.\[\d+:(\d+)\])?", cell)
    return [(int(lane), 32 * int(register) + int(bit or 0)) for register, lane, bit in found]


def layout(query, matrix):
    """The places of each element, by block, row and column."""
    blocks = []
    for line in ask(*query, "--register-layout", "--csv", "-" + matrix).splitlines():
        if line.startswith(matrix.upper() + "["):
            blocks.append([])
        elif line[:1].isdigit():
            blocks[-1].append([places(cell) for cell in line.split(",")[1:]])
    return blocks


def registers(blocks):
    bits = [bit for block in blocks for row in block for cell in row for _, bit in cell]
    return max(bits) // 32 + 1


def sparse_sample(name, group, k):
    """Where a sparse A keeps element k of `group`, and the two indices that say so."""
    [(lane, bit)] = group
    if k % 4 < 2:
        return group, k % 4 | 3 << 2
    return [(lane, bit + (16 if name.endswith("16") else 8))], k % 4 << 2


def print_instruction(target, name, high_half, samples):
    chip, architecture, lanes = target
    query = ["-a", architecture, "-i", name] + (["-w", lanes] if architecture.startswith("rdna") else [])
    a, b = layout(query, "A"), layout(query, "B")
    d = layout(query + (["--opsel", "4"] if high_half else []), "D")
    upper_dword = name.endswith("f64")
    modifier = ["op_sel:[0,0,1]"] if high_half else []
    indices = None
    if "smfmac" in name:
        modifier = ["abid:1"]
        indices = layout(query + ["--abid", "1"], "k")
    print(chip, lanes, name, registers(a) + upper_dword, registers(d) + upper_dword, *modifier)
    extents = len(a), len(a[0]), len(b[0][0]), len(b[0])
    points = list(itertools.product(*map(range, extents)))
    for block, i, j, k in sorted(random.sample(points, min(samples, len(points)))):
        cells, index = [a[block][i][k], b[block][k][j], d[block][i][j]], []
        if indices:
            cells[0], *index = sparse_sample(name, cells[0], k)
            cells.append(indices[block][i][k])
        print("", *(",".join(f"{lane}:{bit}" for lane, bit in cell) for cell in cells), *index)


def main():
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    samples = int(sys.argv[2]) if len(sys.argv) == 3 else 8
    random.seed(0)
    print("# Made by sample_matrix_layouts.py with", ask("--version").strip())
    print("# (github.com/ROCm/amd_matrix_instruction_calculator, MIT licence).")
    print("# An instruction: chip, lanes, mnemonic, registers of A, of C or D, modifiers.")
    print("# A sample: lane:bit of A[i][k], of B[k][j], and of C[i][j] and D[i][j].")
    print("# With a sparse A, then lane:bit and value of the indices.")
    for target in TARGETS:
        for name in re.findall(r"v_\w+", ask("-a", target[1], "--list-instructions")):
            if NOT_EMULATED.search(name):
                continue
            print_instruction(target, name, False, samples)
            if target[1] == "rdna3" and re.match("v_wmma_b?f16", name):
                print_instruction(target, name, True, samples)


if __name__ == "__main__":
    main()
