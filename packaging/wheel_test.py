"""The wheel works with IREE's beside it, in a root that has Python and no LLVM."""

import json
import shutil
import unittest

from roots import copy_packages, make_root
from testing import BUILD, SOURCE, FolderTest, run


class WheelTest(FolderTest):
    def test_the_wheel_fuzzes_iree_without_llvm(self):
        wheel = run(SOURCE / "packaging/wheel/build", BUILD, self.folder / "wheels").stdout.strip()
        self.assertIn("manylinux", wheel)
        root = self.folder / "root"
        inside = make_root(root)
        copy_packages("python3, libstdc++6", root)
        self.assertEqual([*root.rglob("libLLVM*"), *root.rglob("libz3*")], [])

        run("/usr/bin/python3", "-m", "venv", self.folder / "pip")
        run(self.folder / "pip/bin/python", "-m", "pip", "download", "--quiet", "--dest", root / "wheels",
            "iree-base-compiler==3.14.0", "iree-base-runtime==3.14.0", "pip")
        shutil.move(wheel, root / "wheels")
        (pip,) = root.glob("wheels/pip-*.whl")
        inside("python3", "-m", "venv", "--without-pip", "/venv")
        inside("/venv/bin/python", f"/wheels/{pip.name}/pip", "install", "--no-index", "--no-compile",
               "--find-links=/wheels", "shapefuzz[iree]")

        summary = inside("/venv/bin/shapefuzz", "fuzz", "--target=iree", "--pipeline=matmul", "--chip=gfx942",
                         "--runs=3", "--seed=1", "--no-reduce", "--json")
        self.assertGreater(json.loads(summary)["on_device"], 0)
        shutil.copy(SOURCE / "corpus/mlir/index_cast_pair.mlir", root / "work/a.mlir")
        report = inside("/venv/bin/shapefuzz", "check", "a.mlir", "--target=transforms", "--json", status=1)
        self.assertIn("known", json.loads(report))


if __name__ == "__main__":
    unittest.main()
