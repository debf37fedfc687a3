"""The man page and the completion agree with what the program says of itself."""

import json
import os
import pty
import re
import subprocess
import unittest

from testing import BUILD, FolderTest, run

PROGRAM = BUILD / "bin/shapefuzz"
FUZZER = BUILD / "bin/shapefuzz-fuzzer"


def flags_of(*command):
    return ",".join(re.findall(r"^  (-\S+)", run(*command, "--help").stdout, re.M)).split(",")


def flags_by_command():
    listed = run(PROGRAM, "--help").stdout.split("Subcommands:")[1].split("Examples:")[0]
    return {command: flags_of(PROGRAM, command) for command in re.findall(r"^  (\w+)", listed, re.M)}


class ManPageTest(unittest.TestCase):
    def test_it_renders_and_has_every_command_and_flag(self):
        page = run("man", "--warnings=w", "--local-file", BUILD / "packaging/shapefuzz.1.gz",
                   env={"PATH": "/usr/bin", "LC_ALL": "C.UTF-8", "MANWIDTH": "80"})
        self.assertEqual(page.stderr, "")
        self.assertIn(" ".join(run(PROGRAM, "--version").stdout.split()[:2]), page.stdout)
        parts = re.split(r"^   shapefuzz[ -](\w+)", page.stdout, flags=re.M)
        sections = dict(zip(parts[1::2], parts[2::2]))
        expected = flags_by_command() | {"opt": [], "fuzzer": flags_of(FUZZER)}
        self.assertIn("--no-reduce", expected["fuzz"])
        self.assertIn("--known-bugs", expected["fuzzer"])
        self.assertEqual(list(sections), list(expected))
        for command, flags in expected.items():
            for flag in set(flags) - {"-h", "--help"}:
                self.assertRegex(sections[command], rf"(?m)^       (-\w, )?{flag}[ ,\n]", command)
        self.assertIn("--format text|markdown|html|junit", sections["report"])


class CompletionTest(FolderTest):
    def type_into_bash(self, lines, key, program="shapefuzz"):
        """Types each line and the key into an interactive bash. Returns the
        arguments that the program then gets."""
        (self.folder / ".rc").write_text(
            f"source '{BUILD}/packaging/shapefuzz.bash'\n"
            f"{program}() {{ (IFS='|'; echo \"$*\" >>.got); }}\n")
        (self.folder / ".got").write_text("")
        ours, theirs = pty.openpty()
        bash = subprocess.Popen(
            ["bash", "--rcfile", ".rc", "-i"], stdin=theirs, stdout=theirs, stderr=theirs,
            cwd=self.folder, start_new_session=True,
            env={"PATH": "/usr/bin", "TERM": "dumb", "HISTFILE": "", "INPUTRC": "/dev/null"})
        os.close(theirs)
        os.write(ours, ("".join(f"{program} {line}{key}\n" for line in lines) + "exit\n").encode())
        try:
            while os.read(ours, 4096):
                pass
        except OSError:  # bash has closed the terminal.
            os.close(ours)
        bash.wait()
        return [line.split("|") for line in (self.folder / ".got").read_text().splitlines()]

    def offers(self, lines):
        """Alt-* inserts all completions."""
        return self.type_into_bash(lines, "\x1b*")

    def test_every_command_and_flag_is_offered(self):
        expected = flags_by_command()
        commands, *flags = self.offers(["", *(f"{command} -" for command in expected)])
        self.assertCountEqual(commands, [*expected, "-h", "--help", "--version"])
        self.assertEqual(len(flags), len(expected))
        for command, *offered in flags:
            self.assertCountEqual(offered, expected[command])

    def test_the_fuzzer_s_flags_are_offered_with_their_equals_sign(self):
        (offered,) = self.type_into_bash(["--"], "\x1b*", "shapefuzz-fuzzer")
        self.assertCountEqual([flag.rstrip("=") for flag in offered], flags_of(FUZZER))
        (self.folder / "crash-1").touch()
        self.assertEqual(
            self.type_into_bash(["--tar\ttr", "-fork=2 cr"], "\t", "shapefuzz-fuzzer"),
            [["--target=transforms"], ["-fork=2", "crash-1"]])

    def test_the_names_that_doctor_lists_are_offered(self):
        # Without a PATH, doctor finds no other compiler to test.
        listed = json.loads(run(PROGRAM, "doctor", "--json", "--iree=.", status=3, env={"PATH": ""}).stdout)
        faults, pipelines = self.offers(["fuzz --plant ", "fuzz --pipeline "])
        self.assertCountEqual(faults[2:], [fault["name"] for fault in listed["faults"]])
        self.assertLessEqual(set(listed["pipelines"]), set(pipelines[2:]))

    def test_tab_completes_a_word(self):
        (self.folder / "my nightly").mkdir()
        for file in "my case.mlir", "x.npy":
            (self.folder / file).touch()
        cases = {
            "fu": "fuzz",
            "fuzz --no-r": "fuzz|--no-reduce",
            "fuzz --target tr": "fuzz|--target|transforms",
            "fuzz --target=tr": "fuzz|--target=transforms",
            "fuzz --json --chip=gfx942 --dev": "fuzz|--json|--chip=gfx942|--device",
            "fuzz --chip c": "fuzz|--chip|cpu",
            "eval --chip c": "eval|--chip|c",
            "fuzz --out my": "fuzz|--out|my nightly/",
            "fuzz --out=": "fuzz|--out=my nightly/",
            "fuzz --runs x": "fuzz|--runs|x",
            "report --json my": "report|--json|my nightly/",
            "check my\\ c": "check|my case.mlir",
            "reduce a -o x": "reduce|a|-o|x.npy",
            "eval a --input @x": "eval|a|--input|@x.npy",
            "eval a --input=@x": "eval|a|--input=@x.npy",
            "eval a --output @my": "eval|a|--output|@my nightly/",
            "nonsense --ta": "nonsense|--ta",
        }
        got = self.type_into_bash(cases, "\t")
        self.assertEqual(["|".join(words) for words in got], list(cases.values()))


if __name__ == "__main__":
    unittest.main()
