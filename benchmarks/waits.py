#!/usr/bin/env python3
"""Removes each wait of real kernels in turn, and counts those whose loss the emulator sees.

A def-use analysis of the disassembly, which shares nothing with the emulator, says which waits are needed.
"""
import argparse
import collections
import dataclasses
import itertools
import os
import pathlib
import random
import re
import struct
import subprocess

CHIPS = ("gfx942", "gfx1100", "gfx950", "gfx90a", "gfx1201", "gfx1151")
FAMILIES = ("gemm", "rows", "convolution", "matmul", "reduction")
NOP = struct.pack("<I", 0xBF800000)
# The emulator sees a lost wait only where it changes a result, so a kernel gets several sets of inputs, as in a check.
VALUES = (range(-3, 4), range(-100, 101), range(2), range(1, 12))
FORMATS = {"f16": "e", "f32": "f", "f64": "d", "i8": "b", "i16": "h", "i32": "i", "i64": "q"}

# For each register that a load has yet to write: its counter, and how many operations have followed there.
Pending = dict[str, tuple[str, int]]


@dataclasses.dataclass
class Instruction:
    address: int
    name: str
    operands: list[set[str]]
    counter: str | None
    waits: dict[str, int]
    target: int | None

    def loads(self) -> bool:
        return bool(re.search("_load|_read|permute|swizzle", self.name)) and self.counter != "lds-dma"


def registers_in(operand: str) -> set[str]:
    found = re.search(r"\b([vsa])(?:(\d+)|\[(\d+):(\d+)\])", operand)
    if not found:
        return {"vcc"} if "vcc" in operand else set()
    first = int(found[2] or found[3])
    return {f"{found[1]}{number}" for number in range(first, int(found[4] or first) + 1)}


def counter_of(text: str, chip: str) -> str | None:
    if text.startswith("s_load"):
        return "scalar"
    if text.startswith("ds_"):
        return "lds"
    if not re.match("(buffer|global|flat|scratch)_(load|store|atomic)", text):
        return None
    if re.search(r"\blds\b|_lds_", text):
        return "lds-dma"
    return "vector" if "_load" in text or chip.startswith("gfx9") else None


def waits_in(text: str) -> dict[str, int]:
    counts = {name: int(count) for name, count in re.findall(r"(vm|lgkm)cnt\((\d+)\)", text)}
    if split := re.match(r"s_wait_(\w+) (0x\w+)", text):
        value = int(split[2], 16)
        counts = {name: value >> 8 * place & 63 for place, name in enumerate(reversed(split[1].split("_")))}
    names = {"vm": ["vector"], "loadcnt": ["vector"], "lgkm": ["lds", "scalar"], "dscnt": ["lds"], "kmcnt": ["scalar"]}
    return {counter: count for name, count in counts.items() for counter in names.get(name, [])}


def disassemble(file: pathlib.Path, chip: str, objdump: str) -> list[Instruction]:
    """The code of the file's one kernel, without the prologue that the preloading of arguments skips."""
    listing = subprocess.run([objdump, "-d", *([] if chip.startswith("gfx9") else ["--mattr=+real-true16"]), file],
                             check=True, capture_output=True, text=True).stdout
    code = []
    for text, address in re.findall(r"(?m)^\t(.*?)\s*// ([0-9A-F]+):", listing):
        name, _, rest = text.partition(" ")
        target = None
        if "branch" in name:
            target = int(address, 16) + 4 + 4 * ((int(rest) + 0x8000) % 0x10000 - 0x8000)
        code.append(Instruction(int(address, 16), name, [registers_in(part) for part in re.split(",|::", rest)],
                                counter_of(text, chip), waits_in(text), target))
    start = code[0].address + 256
    preloads = any(each.name == "s_branch" and each.target == start for each in code[:12]) and chip.startswith("gfx9")
    return [each for each in code if each.address >= start] if preloads else code


def has_hazard(code: list[Instruction], removed: int | None) -> bool:
    """Whether, on some path, an instruction names a register that a load has yet to write."""
    place = {each.address: number for number, each in enumerate(code)}
    before: dict[int, Pending] = {0: {}}
    work = [0]
    while work:
        number = work.pop()
        each, pending = code[number], before[number]
        for position, operand in enumerate(each.operands):
            for register in operand & pending.keys():
                if not (position == 0 and each.loads() and pending[register][0] == each.counter != "scalar"):
                    return True
        counter = "vector" if each.counter == "lds-dma" else each.counter
        waits = {} if number == removed else each.waits
        after = {register: (kind, min(age + (kind == counter and kind != "scalar"), 63))
                 for register, (kind, age) in pending.items() if age < waits.get(kind, 64)}
        if counter and each.loads():
            after |= dict.fromkeys(each.operands[0], (counter, 0))
        successors = [place[each.target]] if each.target is not None else []
        if each.name not in ("s_branch", "s_endpgm") and number + 1 < len(code):
            successors.append(number + 1)
        for successor in successors:
            known = before.get(successor)
            merged = (known or {}) | {register: min(entry, (known or {}).get(register, entry), key=lambda e: e[1])
                                      for register, entry in after.items()}
            if merged != known:
                before[successor] = merged
                work.append(successor)
    return False


def input_flags(program: str, folder: pathlib.Path, choices: range) -> list[str] | None:
    """Nothing unless all arguments are tensors of static shape and a common type."""
    flags = []
    for number, type_name in enumerate(re.findall(r"%arg\d+: ([^,)]*)", re.findall(r"@main\(.*?\) ->", program)[0])):
        found = re.fullmatch(r"tensor<((?:\d+x)*)(\w+)>", type_name)
        if not found or found[2] not in FORMATS:
            return None
        count = 1
        for size in re.findall(r"\d+", found[1]):
            count *= int(size)
        values = random.Random(number).choices(choices, k=count)
        file = folder / f"input-{len(choices)}-{number}"
        file.write_bytes(struct.pack(f"<{count}{FORMATS[found[2]]}", *values))
        flags.append(f"--input={found[1]}{found[2]}=@{file}")
    return flags


def is_diagnosed(arguments: argparse.Namespace, module: bytes, chip: str, inputs: list[str]) -> bool:
    (arguments.out / "edited.vmfb").write_bytes(module)
    diagnoses = arguments.out / "diagnoses"
    diagnoses.write_text("")
    run = subprocess.run([arguments.iree / "iree-run-module", f"--device=hip://{CHIPS.index(chip)}",
                          f"--hip_dylib_path=file:{arguments.emulator.resolve()}", f"--module={arguments.out}/edited.vmfb",
                          "--function=main", "--output_max_element_count=0", *inputs], check=False, capture_output=True,
                         env={**os.environ, "SHAPEFUZZ_EMULATOR_DIAGNOSES": str(diagnoses)})
    return run.returncode != 0 or '"kind":"race"' in diagnoses.read_text()


def try_program(arguments: argparse.Namespace, seed: int) -> collections.Counter[str] | None:
    """Nothing unless the program compiles to one kernel, which runs without a diagnosis."""
    chip, family = CHIPS[seed % len(CHIPS)], FAMILIES[seed % len(FAMILIES)]
    program = subprocess.run([arguments.shapefuzz, "gen", "--target=iree", f"--iree={arguments.iree}", f"--seed={seed}",
                              f"--pipeline={family}"], check=True, capture_output=True, text=True).stdout
    runs = [flags for choices in VALUES if (flags := input_flags(program, arguments.out, choices)) is not None]
    if not runs:
        return None
    module = subprocess.run([arguments.iree / "iree-compile", "-", "--iree-hal-target-device=hip", f"--iree-rocm-target={chip}",
                             "--iree-input-demote-f64-to-f32=false"], input=program.encode(), check=False,
                            capture_output=True).stdout
    if module.count(b"\x7fELF") != 1 or len(set(re.findall(rb"main_dispatch_\d+(?=\w*\.kd)", module))) != 1:
        return None
    start = module.index(b"\x7fELF")
    table, entry, entries = struct.unpack_from("<Q10xHH", module, start + 0x28)
    (arguments.out / "kernel.hsaco").write_bytes(module[start:start + table + entry * entries])
    code = disassemble(arguments.out / "kernel.hsaco", chip, arguments.objdump)
    if has_hazard(code, None) or any(is_diagnosed(arguments, module, chip, inputs) for inputs in runs):
        print(f"seed {seed} on {chip} fails as it is")
        return None
    sections = (struct.unpack_from("<8xQQQ", module, start + table + entry * number) for number in range(entries))
    [shift] = [offset - address for flags, address, offset in sections if flags & 4]
    counts = collections.Counter({"kernels": 1})
    for number, each in enumerate(code):
        if not each.waits:
            continue
        at = start + shift + each.address
        is_needed = has_hazard(code, number)
        is_caught = any(is_diagnosed(arguments, module[:at] + NOP + module[at + 4:], chip, inputs) for inputs in runs)
        counts[f"{'needed' if is_needed else 'other'} and {'caught' if is_caught else 'not caught'}"] += 1
        if is_needed and not is_caught:
            print(f"seed {seed} on {chip}: missed {each.name} at {each.address:x}", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iree", type=pathlib.Path, required=True)
    parser.add_argument("--out", type=pathlib.Path, required=True, help="a folder to work in")
    parser.add_argument("--shapefuzz", default="build/bin/shapefuzz")
    parser.add_argument("--emulator", type=pathlib.Path, default=pathlib.Path("build/lib/shapefuzz/libamdhip64.so"))
    parser.add_argument("--objdump", default="llvm-objdump-22")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kernels", type=int, default=50)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    results = filter(None, (try_program(arguments, seed) for seed in itertools.count(arguments.seed)))
    print(dict(sum(itertools.islice(results, arguments.kernels), collections.Counter[str]())))


if __name__ == "__main__":
    main()
