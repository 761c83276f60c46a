"""Runs C-Vise or Shrink Ray on a case, with cureduce's own oracle as the test."""

import os
import shlex
import signal
import subprocess
import tempfile
import time
from pathlib import Path

PRELUDE = f'#include "{Path(__file__).resolve().parent}/peer_prelude.h"\n'

# The oracle gets a C++ file without its first line. That line must stay, for clang_delta's sake.
TEST = """#!/bin/bash
{{ [ -z {first} ] || IFS= read -r first; IFS= read -r -d '' rest; }} <{source}
[ "${{first// /}}" = {first} ] || exit 1
copy={folder}/candidate.$$
printf %s "$rest" >"$copy"
mkfifo "$copy.reply"
echo "$copy" >{folder}/requests
read -r status <"$copy.reply"
exit "$status"
"""


def command_of(peer, test, source, jobs):
    if peer == "cvise":
        language = ["--not-c"] if source.endswith(".ptx") else []
        return ["cvise", "--n", str(jobs), "--skip-key-off", *language, test, source]
    return [
        "shrinkray",
        f"--parallelism={jobs}",
        "--ui=basic",
        "--input-type=basename",
        "--no-history",
        "--no-llm",
        test,
        source,
    ]


def run_for(command, folder, seconds):
    """Whether the command ended by itself."""
    with open(folder / "log", "w") as log:
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            process_group=0,
            env={**os.environ, "TMPDIR": str(folder)},
        )
    try:
        if process.wait(seconds) != 0:
            raise RuntimeError(f"{command[0]} failed: {(folder / 'log').read_text()[-2000:]}")
        return True
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        return False


def reduce_with(peer, case, jobs, seconds, oracle_program):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        source, prelude = ("kernel.ptx", "") if any(case.glob("*.ptx")) else ("kernel.cpp", PRELUDE)
        os.mkfifo(folder / "requests")
        test = folder / "test.sh"
        test.write_text(
            TEST.format(
                first=shlex.quote(prelude.strip().replace(" ", "")),
                source=source,
                folder=shlex.quote(name),
            )
        )
        test.chmod(0o755)
        oracle = subprocess.Popen([oracle_program, case, folder], stdout=subprocess.PIPE, text=True)
        try:
            if oracle.stdout.readline() != "ready\n":
                raise RuntimeError(f"the oracle cannot take {case}")
            (folder / source).write_text(prelude + (folder / "start").read_text())
            start = time.monotonic()
            complete = run_for(command_of(peer, test, source, jobs), folder, seconds)
            taken = time.monotonic() - start
            text = (folder / source).read_bytes()
            (folder / "result").write_bytes(text.partition(b"\n")[2] if prelude else text)
            (folder / "requests").write_text("end\n")
            tokens, outcome, tests, compiles = oracle.stdout.readline().split()
        finally:
            oracle.kill()
    return {
        "tokens_after": int(tokens),
        "candidates": int(tests),
        "compiles": int(compiles),
        "seconds": taken,
        "complete": complete,
        "still_the_bug": outcome == "kept",
    }
