"""The Debian package works in a root that has only what the package declares."""

import shutil
import unittest

from roots import copy_packages, make_root, relations
from testing import BUILD, EMULATOR, InstalledTest, run


class PackageTest(InstalledTest):
    def test_the_package_needs_only_what_it_declares(self):
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("*.deb")
        self.assertIn("Inst shapefuzz", run(
            "apt-get", "install", "--simulate", "--reinstall", "--allow-downgrades", package).stdout)

        root = self.folder / "root"
        run("dpkg-deb", "--extract", package, root)
        self.assertEqual(list(root.rglob("libamdhip64*")), [root / "usr" / EMULATOR])
        inside = make_root(root)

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
