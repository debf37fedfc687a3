"""Configures the project against the installed LLVM, dressed up as other builds."""

import json
import unittest

from testing import MLIR_DIR, SOURCE, STATIC_LLVM, FolderTest, run

# What `cmake -DLLVM_ENABLE_ASSERTIONS=ON` leaves in LLVMConfig.cmake.
USUAL_BUILD = STATIC_LLVM + """
set(LLVM_ENABLE_RTTI OFF)
set(LLVM_ENABLE_ASSERTIONS ON)
"""


class OwnMlirTest(FolderTest):
    def configure(self, *flags, status=0):
        """Returns the errors, on one line."""
        result = run("cmake", "--preset=release", "-B", self.folder / "build",
                     "-DBUILD_TESTING=OFF", "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON",
                     f"-DMLIR_DIR={MLIR_DIR}", *flags, status=status, cwd=SOURCE)
        return " ".join(result.stderr.split())

    def compile_flags(self):
        commands = json.loads((self.folder / "build/compile_commands.json").read_text())
        self.assertGreater(len(commands), 100)
        return [entry["command"].split() for entry in commands]

    def link_command(self, target):
        return run("ninja", "-C", self.folder / "build", "-t", "commands", "-s", target).stdout

    def test_what_llvm_lacks_is_named_by_its_option(self):
        for changes, advice in [
            ("set(LLVM_TARGETS_TO_BUILD X86)", "no AMDGPU target: add it to LLVM_TARGETS_TO_BUILD"),
            ("set(LLVM_LIBRARY_DIR /elsewhere)", "add lld to LLVM_ENABLE_PROJECTS"),
            ("set(LLVM_ENABLE_PIC OFF)", "build LLVM with LLVM_ENABLE_PIC"),
            ("set(LLVM_VERSION_MAJOR 21)", "needs MLIR 22"),
        ]:
            self.assertIn(advice, self.configure(self.llvm_with(changes), status=1))
        self.assertIn("'memory' is not", self.configure("-DSHAPEFUZZ_SANITIZERS=memory", status=1))

    def test_another_mlir_dir_is_never_mixed_with_the_system_s(self):
        self.assertIn("no MLIRConfig.cmake", self.configure(f"-DMLIR_DIR={self.folder}", status=1))
        self.assertIn("no AMDGPU", self.configure(self.llvm_with("set(LLVM_TARGETS_TO_BUILD X86)"), status=1))
        # This MLIR names the installed LLVM, which has the target.
        (self.folder / "MLIRConfig.cmake").write_text(
            f'include("{MLIR_DIR}/MLIRConfig.cmake")\nset(LLVM_ENABLE_PIC OFF)')
        self.assertIn("LLVM_ENABLE_PIC", self.configure(f"-DMLIR_DIR={self.folder}", status=1))

    def test_a_static_instrumented_build_with_assertions(self):
        (self.folder / "edges.c").write_text("void LLVMInitializeAMDGPUTargetInfo(void) {}")
        run("clang-22", "-fsanitize=address,fuzzer-no-link", "-c", "edges.c", cwd=self.folder)
        run("ar", "rc", "libedges.a", "edges.o", cwd=self.folder)
        llvm = self.llvm_with(USUAL_BUILD + f"""set_target_properties(LLVMAMDGPUInfo PROPERTIES
            IMPORTED_LOCATION_RELWITHDEBINFO "{self.folder}/libedges.a")""")
        self.assertIn("set SHAPEFUZZ_SANITIZERS", self.configure(llvm, status=1))

        self.configure(llvm, "-DSHAPEFUZZ_SANITIZERS=address,fuzzer-no-link")
        for flags in self.compile_flags():
            self.assertEqual([flag for flag in flags if "NDEBUG" in flag][-1], "-UNDEBUG")
            self.assertIn("-fno-rtti", flags)
            self.assertEqual([flag for flag in flags if "sanitize" in flag], ["-fsanitize=address"])
        for target in "bin/shapefuzz", "bin/shapefuzz-opt", "lib/shapefuzz/libamdhip64.so":
            command = self.link_command(target)
            self.assertIn("libedges.a", command)
            self.assertIn("-fsanitize=address,fuzzer-no-link", command)
            self.assertNotRegex(command, r"lib(MLIR|LLVM)\.so|--no-undefined")

    def test_a_debug_build_keeps_the_layout_of_a_release_mlir(self):
        self.configure("-DCMAKE_BUILD_TYPE=Debug")
        for flags in self.compile_flags():
            self.assertIn("-DNDEBUG", flags)


if __name__ == "__main__":
    unittest.main()
