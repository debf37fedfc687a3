"""The Debian package works in a root that has only what the package declares."""

import os
import re
import shutil
import unittest

from testing import BUILD, EMULATOR, ISOLATED, InstalledTest, run


def installed_packages():
    """Each installed package's fields, by its name and by those it provides."""
    fields = ["binary:Package", "Package", "Provides", "Essential", "Pre-Depends", "Depends"]
    layout = "\t".join("${%s}" % field for field in ["db:Status-Status", *fields])
    real, provided = {}, {}
    for line in run("dpkg-query", "-W", "-f", layout + "\n").stdout.splitlines():
        status, *values = line.split("\t")
        if status == "installed":
            package = dict(zip(fields, values))
            real[package["Package"]] = package
            for (name,) in relations(package["Provides"]):
                provided[name] = package
    return provided | real


def relations(field):
    """'a (>= 1) | b, c:any' gives [[a, b], [c]]."""
    return [
        [re.match(r" *([^ :]+)", choice)[1] for choice in relation.split("|")]
        for relation in field.split(",")
        if relation
    ]


def copy_packages(field, root):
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
    for file in run("dpkg-query", "-L", *chosen).stdout.splitlines():
        copy = root / file[1:]
        needed = re.match("(/usr)?/(bin|lib)", file) and os.path.isfile(file)
        if needed and not os.path.lexists(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy, follow_symlinks=False)


class PackageTest(InstalledTest):
    def test_the_package_needs_only_what_it_declares(self):
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("*.deb")
        self.assertIn("Inst shapefuzz", run(
            "apt-get", "install", "--simulate", "--reinstall", "--allow-downgrades", package).stdout)

        root = self.folder / "root"
        run("dpkg-deb", "--extract", package, root)
        self.assertEqual(list(root.rglob("libamdhip64*")), [root / "usr" / EMULATOR])
        for folder in "dev", "proc", "tmp", "work", "usr/lib64":
            (root / folder).mkdir()
        for folder in "bin", "lib", "lib64":
            (root / folder).symlink_to(f"usr/{folder}")

        def inside(*command, status=0):
            return run(*ISOLATED, """mount --rbind /dev "$0/dev"; mount --rbind /proc "$0/proc"
                       exec chroot "$0" env -i -C /work PATH=/usr/bin "$@" """,
                       root, *command, status=status).stdout

        def field(name):
            return run("dpkg-deb", "--field", package, name).stdout.strip()

        self.assertIn(["libllvm22"], relations(field("Depends")))
        copy_packages(field("Depends"), root)
        self.assertFalse((root / "usr/bin/mlir-opt-22").exists())
        inside("shapefuzz", "doctor")
        inside("shapefuzz-opt", "--version")
        inside("shapefuzz-fuzzer", "--help")

        copy_packages(field("Recommends"), root)
        # A package's script makes this link.
        shutil.copy("/usr/bin/awk", root / "usr/bin")
        self.check_main_job(inside, "/usr", root / "work")


if __name__ == "__main__":
    unittest.main()
