"""Root file systems for tests, made from the packages that are installed."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

ENTER = """mount --rbind /dev "$0/dev"; mount --rbind /proc "$0/proc"
           exec chroot "$0" env -i -C /work HOME=/work PATH=/usr/bin "$@" """


def query(*words: str) -> str:
    return subprocess.check_output(["dpkg-query", *words], text=True)


def installed_packages() -> dict[str, dict[str, str]]:
    """Each installed package's fields, by its name and by those it provides."""
    fields = ["binary:Package", "Package", "Provides", "Essential", "Pre-Depends", "Depends"]
    layout = "\t".join(f"${{{field}}}" for field in ["db:Status-Status", *fields])
    real, provided = {}, {}
    for line in query("-W", "-f", layout + "\n").splitlines():
        status, *values = line.split("\t")
        if status == "installed":
            package = dict(zip(fields, values))
            real[package["Package"]] = package
            for (name,) in relations(package["Provides"]):
                provided[name] = package
    return provided | real


def relations(field: str) -> list[list[str]]:
    """'a (>= 1) | b, c:any' gives [[a, b], [c]]."""
    return [
        [re.split("[ :]", choice.strip())[0] for choice in relation.split("|")]
        for relation in field.split(",")
        if relation
    ]


def copy_packages(field: str, root: Path) -> None:
    """Puts into root the programs and libraries of the packages that the field
    names, of the essential ones, and of all that they depend on."""
    packages = installed_packages()
    wanted = relations(field) + [[n] for n, p in packages.items() if p["Essential"] == "yes"]
    chosen = set()
    while wanted:
        package = next(packages[name] for name in wanted.pop() if name in packages)
        if package["binary:Package"] not in chosen:
            chosen.add(package["binary:Package"])
            wanted += relations(package["Pre-Depends"]) + relations(package["Depends"])
    for file in query("-L", *chosen).splitlines():
        copy = root / file[1:]
        needed = re.match("(/usr)?/(bin|lib)", file) and os.path.isfile(file)
        if needed and not os.path.lexists(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy, follow_symlinks=False)


def make_root(root: Path) -> Callable[..., str]:
    """Gives a function that runs a command in the root's /work, expects that
    status of it, and returns its standard output."""
    for folder in "dev", "proc", "tmp", "work", "usr/bin", "usr/lib", "usr/lib64":
        (root / folder).mkdir(parents=True, exist_ok=True)
    for folder in "bin", "lib", "lib64":
        (root / folder).symlink_to(f"usr/{folder}")

    def inside(*command: str, status: int = 0) -> str:
        words = ["unshare", "--map-root-user", "--mount", "sh", "-ec", ENTER, str(root), *command]
        result = subprocess.run(words, check=False, capture_output=True, text=True)
        if result.returncode != status:
            raise AssertionError(f"{command} ended with {result.returncode}:\n{result.stdout}{result.stderr}")
        return result.stdout

    return inside
