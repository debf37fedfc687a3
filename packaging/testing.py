"""What the tests of this folder share. ctest sets their environment."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ["BUILD_DIR"])
LLVM_DIR = Path(os.environ["LLVM_DIR"])
MLIR_DIR = Path(os.environ["MLIR_DIR"])
EMULATOR = "lib/shapefuzz/libamdhip64.so"
# Runs a script whose mounts no other process sees.
ISOLATED = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]

# Makes Debian's LLVM the usual kind: archives only, and no Polly.
STATIC_LLVM = """
set(LLVM_LINK_LLVM_DYLIB OFF)
llvm_map_components_to_libnames(parts ${LLVM_TARGETS_TO_BUILD} DTLTO FrontendOpenMP Option OrcJIT)
set_target_properties(LLVM PROPERTIES INTERFACE_LINK_LIBRARIES "${parts}"
  IMPORTED_LOCATION_RELWITHDEBINFO ${LLVM_LIBRARY_DIR}/libLLVMSupport.a)
set_target_properties(LLVMExtensions PROPERTIES INTERFACE_LINK_LIBRARIES LLVMSupport
  INTERFACE_LINK_OPTIONS LINKER:--defsym=_Z18getPollyPluginInfov=0)
"""


def run(*command, status=0, **options):
    """Returns what the command printed, if it ends with that status."""
    result = subprocess.run(command, capture_output=True, text=True, **options)
    if result.returncode != status:
        raise AssertionError(
            f"{command} ended with {result.returncode}:\n{result.stdout}{result.stderr}"
        )
    return result


class FolderTest(unittest.TestCase):
    """Each test has a folder of its own, whose name has a space."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="shapefuzz test")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def llvm_with(self, changes):
        """The flag for an LLVM that is the installed one after these commands."""
        llvm = self.folder / "llvm"
        llvm.mkdir(exist_ok=True)
        shutil.copy(LLVM_DIR / "LLVMConfigVersion.cmake", llvm)
        (llvm / "LLVMConfig.cmake").write_text(f'include("{LLVM_DIR}/LLVMConfig.cmake")\n{changes}')
        return f"-DLLVM_DIR={llvm}"


class InstalledTest(FolderTest):
    def check_main_job(self, inside, prefix, work):
        """inside(COMMAND...) runs in the folder that we see as work, with the
        installed programs on its PATH, and returns the standard output."""
        for file in SOURCE / "CMakeLists.txt", BUILD / "bin/shapefuzz", BUILD / EMULATOR:
            self.assertTrue(file.exists())
            inside("test", "!", "-e", file)

        data = f"{prefix}/share/shapefuzz"
        known = f"--known-bugs={data}/known-bugs.json"
        fault = "grid-rounds-down"
        summary = inside("shapefuzz", "fuzz", f"--plant={fault}", "--runs=8", "--seed=1",
                         "--out=out", "--json", known, status=1)
        self.assertGreater(json.loads(summary)["on_device"], 0)
        report = next(
            report
            for report in sorted(work.glob("out/findings/*/report.json"))
            if json.loads(report.read_text()).get("planted_fault") == fault)
        finding = report.parent.relative_to(work)
        # So short a campaign leaves most of the reduction for later.
        inside("shapefuzz", "reduce", finding)
        self.assertEqual(json.loads(report.read_text())["blame"]["pass"], "sf-map-to-gpu")
        self.assertLess((work / finding / "reduced.mlir").stat().st_size,
                        (work / finding / "original.mlir").stat().st_size)
        self.assertIn("The bug is there", inside("sh", finding / "reproduce.sh", status=1))
        self.assertIn(finding.name, inside("shapefuzz", "report", "out", "--format=html"))

        inside("shapefuzz-fuzzer", f"--plant={fault}", "-seed=1", "-runs=100", "-error_exitcode=77",
               "-exact_artifact_path=crash", known, status=77)
        self.assertTrue((work / "crash").exists())

        case = f"{data}/corpus/mlir/forall_one_trip_order.mlir"
        self.assertIn("still fails", inside("shapefuzz", "replay", case))

        for file in ("man/man1/shapefuzz.1.gz", "man/man1/shapefuzz-fuzzer.1.gz",
                     "bash-completion/completions/shapefuzz", "doc/shapefuzz/copyright",
                     "doc/shapefuzz/docs/installing.md"):
            inside("test", "-s", f"{prefix}/share/{file}")
