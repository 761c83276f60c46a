"""Finds generated PTX kernels that ptxas gets wrong on this GPU, and reduces them.

Usage: campaign.py FAILURES FOLDER, with cureduce and ptxas on the PATH.
"""

import ctypes
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from generate import THREADS, WORDS, write_case
from unset import unset_reads

LEVELS = ("-O0", "-O3")
BYTES = 4 * THREADS * WORDS
CORES = len(os.sched_getaffinity(0))
JOBS = 4


class Gpu:
    """A context costs more than a hundred of these kernels, so one serves the whole search."""

    def __init__(self) -> None:
        self.driver = ctypes.CDLL("libcuda.so.1")
        context = ctypes.c_void_p()
        self.call("cuInit", 0)
        self.call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self.call("cuCtxSetCurrent", context)
        self.buffers = [ctypes.c_void_p(), ctypes.c_void_p()]
        for buffer in self.buffers:
            self.call("cuMemAlloc_v2", ctypes.byref(buffer), ctypes.c_size_t(BYTES))

    def call(self, function: str, *arguments: object) -> None:
        if result := getattr(self.driver, function)(*arguments):
            sys.exit(f"{function} fails with error {result}")

    def run(self, cubin: bytes, inputs: bytes) -> bytes:
        module, kernel, size = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_size_t(BYTES)
        self.call("cuModuleLoadData", ctypes.byref(module), cubin)
        self.call("cuModuleGetFunction", ctypes.byref(kernel), module, b"kernel")
        self.call("cuMemcpyHtoD_v2", self.buffers[0], inputs, size)
        parameters = (ctypes.c_void_p * 2)(*map(ctypes.addressof, self.buffers))
        self.call("cuLaunchKernel", kernel, 1, 1, 1, THREADS, 1, 1, 0, None, parameters, None)
        outputs = ctypes.create_string_buffer(BYTES)
        self.call("cuMemcpyDtoH_v2", outputs, self.buffers[1], size)
        self.call("cuModuleUnload", module)
        return outputs.raw


def build(case: Path) -> Path:
    write_case(int(case.name), case)
    for level in LEVELS:
        command = ["ptxas", "-arch=sm_90", level, "kernel.ptx", "-o", f"./{level}.cubin"]
        subprocess.run(command, cwd=case, check=True)
    return case


def failures(folder: Path) -> Iterator[Path]:
    gpu, batch = Gpu(), 8 * CORES
    with ThreadPoolExecutor(CORES) as pool:
        for first in itertools.count(0, batch):
            for case in pool.map(build, [folder / str(first + index) for index in range(batch)]):
                inputs = (case / "in.bin").read_bytes()
                cubins = [(case / f"{level}.cubin").read_bytes() for level in LEVELS]
                if len({gpu.run(cubin, inputs) for cubin in cubins}) > 1:
                    yield case
                else:
                    shutil.rmtree(case)


def reduce(case: Path) -> int | None:
    """Returns the instructions of the result; none where cureduce or its result is at fault."""
    command = ["cureduce", "reduce", ".", "-o", "result", "--db", "history.db", f"-j{JOBS}"]
    run = subprocess.run([*command, "--json", "--no-ticket"], cwd=case, capture_output=True)
    report = json.loads(run.stdout)
    if report.get("verdict") != "miscompile":
        print(f"seed {case.name}: {report.get('error') or report['message']}", flush=True)
        return None
    unset = unset_reads((case / "result/kernel.ptx").read_text())
    size: int = report["instructions_after"]
    print(
        f"seed {case.name}: {report['instructions_before']} instructions to {size} in "
        f"{report['seconds']:.1f} s; unset: {', '.join(sorted(unset)) or 'none'}",
        flush=True,
    )
    return None if unset else size


def main() -> None:
    cases = list(itertools.islice(failures(Path(sys.argv[2])), int(sys.argv[1])))
    print(f"{len(cases)} of {int(cases[-1].name) + 1} kernels fail", flush=True)
    with ThreadPoolExecutor(max(2 * CORES // JOBS, 1)) as pool:
        sizes = [size for size in pool.map(reduce, cases) if size is not None]
    print(f"{len(sizes)} reduce, to a median of {statistics.median(sizes)}, at most {max(sizes)}")
    sys.exit(len(sizes) != len(cases))


if __name__ == "__main__":
    main()
