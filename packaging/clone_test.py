"""Builds a clone of the working tree, installs it, and links it with another MLIR.

The clone is mounted where the working tree is, so ccache has every object."""

import json
import unittest

from testing import BUILD, ISOLATED, SOURCE, STATIC_LLVM, InstalledTest, run

GREEDY_DRIVER = ("_ZN4mlir21applyPatternsGreedilyERNS_6RegionERKNS_23FrozenRewritePatternSetE"
                 "NS_19GreedyRewriteConfigEPb")

# Stands for the code of an MLIR with coverage and assertions.
CHECKED_DRIVER = """
#include <assert.h>
#include <stdlib.h>
struct Config { long fields[7]; };
char REAL(void *, void *, struct Config, void *);
char WRAP(void *region, void *patterns, struct Config config, void *changed) {
  assert(!getenv("BROKEN_INVARIANT"));
  return REAL(region, patterns, config, changed);
}
"""


class CloneTest(InstalledTest):
    def clone(self):
        """The repository holds what `git add` would take, committed or not."""
        repository = self.folder / "shapefuzz.git"
        run("git", "init", "--bare", repository)
        git = ["git", f"--git-dir={repository}", f"--work-tree={SOURCE}",
               "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
        run(*git, "add", "--all", cwd=SOURCE)
        run(*git, "commit", "--no-verify", "--message=All", cwd=SOURCE)
        run("git", "clone", repository.as_uri(), self.folder / "clone")

    def build_and_install(self, prefix, *flags):
        run(*ISOLATED, """mount --bind "$0" "$1"; cd "$1"; prefix=$2; shift 2
            export CCACHE_INODECACHE=1  # Or each hit reads the precompiled header.
            cmake --preset release -DBUILD_TESTING=OFF "$@"
            cmake --build --preset release --target shapefuzz_installed_files
            cmake --install build --prefix "$prefix" """,
            self.folder / "clone", SOURCE, prefix, *flags)

    def with_only(self, prefix, work):
        """A function that runs a command where no checkout can be seen."""
        work.mkdir()

        def inside(*command, status=0):
            return run(*ISOLATED, """for folder in "$0" "$1" "$2"; do mount -t tmpfs none "$folder"; done
                       shift 2; exec env -i "$@" """,
                       BUILD, SOURCE, self.folder / "clone", f"PATH={prefix}/bin:/usr/bin", *command,
                       status=status, cwd=work).stdout

        return inside

    def check_moved_prefix(self):
        self.build_and_install(self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "a prefix")
        work = self.folder / "work"
        self.check_main_job(self.with_only(prefix, work), prefix, work)

    def check_static_instrumented_mlir(self):
        (self.folder / "driver.c").write_text(CHECKED_DRIVER)
        run("clang-22", "-c", "-fPIC", "-fsanitize=fuzzer-no-link", "driver.c",
            f"-DREAL=__real_{GREEDY_DRIVER}", f"-DWRAP=__wrap_{GREEDY_DRIVER}", cwd=self.folder)
        run("ar", "rc", "libdriver.a", "driver.o", cwd=self.folder)
        llvm = self.llvm_with(STATIC_LLVM + f"""set_property(TARGET LLVM APPEND PROPERTY
            INTERFACE_LINK_LIBRARIES "{self.folder}/libdriver.a" -Wl,--wrap={GREEDY_DRIVER})""")
        prefix = self.folder / "static"
        self.build_and_install(prefix, llvm, "-DSHAPEFUZZ_SANITIZERS=fuzzer-no-link")
        self.assertNotRegex(run("ldd", prefix / "bin/shapefuzz").stdout, "MLIR|LLVM")
        inside = self.with_only(prefix, self.folder / "static work")
        inside("shapefuzz", "doctor")

        canonicalize = ["--target=transforms", "--passes=--canonicalize"]
        log = inside("sh", "-c", '"$@" 2>&1', "sh", "shapefuzz-fuzzer", "-seed=1", "-runs=3", *canonicalize)
        self.assertRegex(log, r"DONE +cov: [1-9]")

        cases = prefix / "share/shapefuzz/corpus/mlir"
        asserted = json.loads(inside("BROKEN_INVARIANT=1", "shapefuzz", "check", "--json", *canonicalize,
                                     cases / "index_cast_pair.mlir", status=1))
        self.assertEqual((asserted["verdict"], asserted["blame"]["pass"]), ("crash", "canonicalize"))
        self.assertIn("BROKEN_INVARIANT", asserted["message"])
        crashed = json.loads(inside("shapefuzz", "check", "--json", "--target=transforms",
                                    "--passes=--flatten-memref", cases / "flatten_memref_of_index.mlir",
                                    status=1))
        self.assertRegex(" ".join(crashed["frames"]), r"\bmlir::")

    def test_a_clone_builds_and_installs(self):
        self.clone()
        with self.subTest("a prefix works after it is moved, without the clone"):
            self.check_moved_prefix()
        with self.subTest("a static MLIR gives its coverage, assertions and frames"):
            self.check_static_instrumented_mlir()


if __name__ == "__main__":
    unittest.main()
