"""Does translating change what the vendor's compiler makes? Needs NVRTC, hiprtc and llvm-objdump, but no GPU.

CUDA: the machine code of each case's kernel, from the output and from the original, both through NVRTC.
HIP: the instructions and registers of eight kernels in ports/, from the output and from the file itself with
HAND_PORT defined, both through hiprtc.
"""
import ctypes
import json
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
from cases.case import ANSWERED

PORTS = [Path(__file__).with_name("ports") / f"{name}.cu" for name in
         "saxpy tiled_product transpose stencil histogram nbody reduction float_bins".split()]
# What NVRTC lacks of the standard headers, so that it reads the originals.
STANDARD_HEADERS = "assert.h float.h limits.h math.h stdint.h stdio.h cfloat cmath cstdint cstdio".split()
STANDARD_NAMES = """
#include <cuda/std/cassert>
#include <cuda/std/cfloat>
#include <cuda/std/climits>
#include <cuda/std/cstdint>
#undef INFINITY
#define INFINITY __int_as_float(0x7f800000)
using cuda::std::int8_t; using cuda::std::int16_t; using cuda::std::int32_t; using cuda::std::int64_t;
using cuda::std::uint8_t; using cuda::std::uint16_t; using cuda::std::uint32_t; using cuda::std::uint64_t;
"""


class Compiler:
    """The NVRTC or hiprtc that crosswarp itself finds."""

    def __init__(self, name: str, product: str):
        listing = harness.crosswarp("devices").stdout
        found = re.search(rf"^{name}\s+found.*?(/.*)$", listing, re.M | re.I)
        if not found:
            raise SystemExit(f"{name} was not found")
        self.library, self.name, self.product = ctypes.CDLL(found[1]), name, product

    def call(self, function: str, *arguments: object) -> int:
        return getattr(self.library, self.name + function)(*arguments)

    def compile(self, text: bytes, flags: list[str], kernel: str | None = None) -> bytes | None:
        program, size = ctypes.c_void_p(), ctypes.c_size_t()
        self.call("CreateProgram", ctypes.byref(program), text, b"kernel.cu", 0, None, None)
        if kernel:
            self.call("AddNameExpression", program, kernel.encode())
        words = (ctypes.c_char_p * len(flags))(*(flag.encode() for flag in flags))
        binary = None
        if self.call("CompileProgram", program, len(flags), words) == 0:
            self.call(f"Get{self.product}Size", program, ctypes.byref(size))
            binary = ctypes.create_string_buffer(size.value)
            self.call(f"Get{self.product}", program, binary)
        self.call("DestroyProgram", ctypes.byref(program))
        return binary.raw if binary else None


def translate(path: Path, *flags: str) -> tuple[bytes, dict]:
    with tempfile.NamedTemporaryFile() as manifest:
        text = harness.crosswarp("emit", path, *flags, "--manifest", manifest.name).stdout
        return text.encode(), json.loads(Path(manifest.name).read_text())


def read_with(binary: bytes, *command: str) -> str:
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(binary)
        return subprocess.run([*command, file.name], capture_output=True, text=True, check=True).stdout


def kernel_code(cubin: bytes, kernel: str) -> bytes:
    name = re.escape(re.sub(r"<.*", "", kernel).split("::")[-1])
    pattern = rf"\.text\.(?:{name}|\S*\d{name}\S*)\s+PROGBITS\s+\w+ (\w+) (\w+)"
    start, size = (int(word, 16) for word in re.search(pattern, read_with(cubin, "readelf", "-SW")).groups())
    return cubin[start:start + size]


def compare_cuda(standard: Path) -> None:
    for name in STANDARD_HEADERS:
        (standard / name).write_text(STANDARD_NAMES)
    nvrtc, headers = Compiler("nvrtc", "CUBIN"), harness.need_cuda_headers()

    def outcome(case) -> str:
        kernel = case.launch["--kernel"]
        text, manifest = translate(case.path, "--target", "cuda", "--kernel", kernel)
        folders = [headers, headers / "cccl", case.path.parent, standard]
        flags = [*manifest["build_options"], *(f"-I{folder}" for folder in folders)]
        source = case.path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        original = nvrtc.compile(source, [*flags, "-default-device"], kernel)
        if not original:
            return "NVRTC cannot read the original"
        output = nvrtc.compile(text, flags, manifest["kernels"][0]["entry"])
        if kernel_code(original, kernel) == kernel_code(output, kernel):
            return "the same machine code"
        return "warp barriers were added" if b"wavebarrier" in text else "different machine code"

    with ThreadPoolExecutor() as pool:
        outcomes = dict(zip(map(str, ANSWERED), pool.map(outcome, ANSWERED)))
    print("CUDA output against the original, sm_90")
    for kind in sorted(set(outcomes.values()), reverse=True):
        names = [name for name in outcomes if outcomes[name] == kind]
        print(f"{len(names):5}  {kind}" + ("" if kind.startswith("the same") else ": " + ", ".join(names)))


def cost(code_object: bytes) -> tuple[int, int]:
    """The instructions, without the padding between functions, and the vector registers."""
    listing = read_with(code_object, "llvm-objdump", "-d")
    instructions = len(re.findall(r"^\t(?!s_nop|s_code_end)[a-z]", listing, re.M))
    notes = read_with(code_object, "llvm-readelf", "-n")
    return instructions, int(re.search(r"\.vgpr_count: +(\d+)", notes)[1])


def compare_hip(arch: str) -> None:
    hiprtc = Compiler("hiprtc", "Code")
    print(f"\nHIP output against a hand port, {arch}\n{'':16}{'instructions':>20}{'registers':>12}")
    for path in PORTS:
        text, manifest = translate(path, "--target", "hip", "--arch", arch)
        count, registers = cost(hiprtc.compile(text, manifest["build_options"]))
        hand_flags = ["-std=c++17", f"--offload-arch={arch}", "-DHAND_PORT"]
        hand_count, hand_registers = cost(hiprtc.compile(path.read_bytes(), hand_flags))
        print(f"{path.stem:16}{count:6} /{hand_count:5} = {count / hand_count:4.2f}"
              f"{registers:7} /{hand_registers:3}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        compare_cuda(Path(folder))
    compare_hip("gfx90a")
    compare_hip("gfx1030")
