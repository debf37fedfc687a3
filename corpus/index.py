#!/usr/bin/env python3
"""Writes the tables of docs/bugs.md, and known-bugs.json, from the cases' headers."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/bugs.md"
KNOWN = ROOT / "known-bugs.json"
# The rows of the first table, each with the tables that it counts.
TOTALS = {
    "MLIR 22.1.8, [wrong code](#wrong-code)": ["mlir/wrong-run", "mlir/wrong-read"],
    "MLIR 22.1.8, [invalid IR](#invalid-ir)": ["mlir/invalid-ir"],
    "MLIR 22.1.8, [crashes](#crashes)": ["mlir/crash"],
    "MLIR 22.1.8, [hangs](#hangs)": ["mlir/hang"],
    "IREE, [wrong code](#iree)": ["iree/wrong-cpu", "iree/wrong-gpu", "iree/wrong-pass"],
    "IREE, [invalid IR](#invalid-ir-in-iree)": ["iree/invalid-ir"],
    "IREE, [crashes](#crashes-of-iree)": ["iree/crash"],
    "IREE, [hangs](#hangs-of-iree)": ["iree/hang"],
}
TABLE = re.compile(r"^<!-- (\S+) -->\n(?:\|.*\n)*", re.MULTILINE)


@dataclass
class Case:
    path: Path
    fields: list[tuple[str, str]]

    def all(self, key: str) -> list[str]:
        return [value for name, value in self.fields if name == key]

    def one(self, key: str) -> str:
        if len(self.all(key)) != 1:
            sys.exit(f"{self.path}: it needs one '{key}' line")
        return self.all(key)[0]


@dataclass
class Cause:
    first: Case
    others: list[Case]

    @property
    def table(self) -> str:
        return f"{self.first.path.parent.name}/{self.first.one('listed')}"

    @property
    def link(self) -> str:
        return (self.first.all("report") or [str(self.first.path)])[0]

    @property
    def counts_strictly(self) -> bool:
        return not self.first.all("contrived") and not self.first.all("upstream")

    def row(self) -> str:
        about = self.first.one("about")
        links = [f"[{number_of(url, self.table)}]({url})" for url in self.first.all("report")]
        links += [f"[case {n}](../{case.path})" for n, case in enumerate(self.others, 2)]
        links += [f"[MLIR's bug](../corpus/mlir/{name})" for name in self.first.all("upstream")]
        more = f" ({', '.join(links)})" if links else ""
        more += "".join(f". Contrived: {reason}" for reason in self.first.all("contrived"))
        return f"| {self.first.one('where')} | [{about}](../{self.first.path}){more} |\n"


def number_of(url: str, table: str) -> str:
    is_iree = "/iree-org/" in url
    tracker = "" if is_iree == table.startswith("iree") else "IREE " if is_iree else "LLVM "
    return tracker + url.rsplit("/", 1)[1]


def read_causes() -> list[Cause]:
    cases = {}
    for file in sorted([*ROOT.glob("corpus/mlir/*.mlir"), *ROOT.glob("corpus/iree/*.mlir")]):
        header = file.read_text().split("\n\n")[0]
        path = file.relative_to(ROOT)
        cases[path] = Case(path, re.findall(r"^// ([a-z-]+): (.*)$", header, re.MULTILINE))
    causes = {path: Cause(case, []) for path, case in cases.items() if not case.all("same-cause")}
    for path, case in cases.items():
        if path not in causes:
            first = path.with_name(case.one("same-cause"))
            if first not in causes:
                sys.exit(f"{path}: {first} stands for no cause")
            causes[first].others.append(case)
    return sorted(causes.values(), key=lambda cause: cause.first.one("where").replace("`", ""))


def page_with_tables(causes: list[Cause]) -> str:
    page = PAGE.read_text()
    for cause in causes:
        if cause.table not in TABLE.findall(page):
            sys.exit(f"{cause.first.path}: {PAGE.name} has no table '{cause.table}'")

    def table(match: re.Match[str]) -> str:
        text = f"<!-- {match[1]} -->\n"
        if match[1] != "totals":
            rows = [cause.row() for cause in causes if cause.table == match[1]]
            return text + "| Where | Cause |\n|---|---|\n" + "".join(rows)
        text += "| Compiler and kind | Rows | Strict count | Of those, with a public report |\n"
        text += "|---|--:|--:|--:|\n"
        for title, tables in TOTALS.items():
            listed = [cause for cause in causes if cause.table in tables]
            cited = [bool(cause.first.all("report")) for cause in listed if cause.counts_strictly]
            text += f"| {title} | {len(listed)} | {len(cited)} | {sum(cited)} |\n"
        return text

    return TABLE.sub(table, page)


def entry_of(cause: Cause, build: Path) -> object:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "bug.json"
        for case in [cause.first, *cause.others]:
            failing = [line for line in case.all("expect") if not line.endswith(": pass")]
            irees = re.findall(r"^IREE ([0-9.]+)", "\n".join(failing), re.MULTILINE)
            for flags in [[f"--iree={build}/iree/{release}/bin"] for release in irees] or [[]]:
                command = [str(build / "bin/shapefuzz"), "known", str(ROOT / case.path), *flags]
                command += [f"--link={cause.link}", f"--name={cause.first.one('about')}"]
                subprocess.run([*command, f"--output={file}"], check=True, stdout=subprocess.DEVNULL)
        return json.loads(file.read_text())["bugs"][0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="it runs each case")
    parser.add_argument("--check", action="store_true", help="only fail if either is out of date")
    arguments = parser.parse_args()
    causes = read_causes()
    page = page_with_tables(causes)
    if arguments.check:
        listed = [(bug["name"], bug["link"]) for bug in json.loads(KNOWN.read_text())["bugs"]]
        wanted = [(cause.first.one("about"), cause.link) for cause in causes]
        if page != PAGE.read_text() or listed != wanted:
            sys.exit(f"{PAGE.name} or {KNOWN.name} is out of date: run corpus/index.py")
        return
    PAGE.write_text(page)
    entries = ",\n".join(json.dumps(entry_of(cause, arguments.build)) for cause in causes)
    KNOWN.write_text(f'{{"format_version": 1, "bugs": [\n{entries}\n]}}\n')


if __name__ == "__main__":
    main()
