"""Runs the C tests of the API, unchanged, on every device."""
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import harness

HERE = Path(__file__).parent


def run_program(name, *words, folder, env=None, prefix=()):
    program = harness.BUILD / "tests/runtime" / name
    if not program.exists():
        harness.missing("cmocka")
    done = subprocess.run([*prefix, program, *words], cwd=folder, env={**os.environ, **(env or {})},
                          timeout=900, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-6000:]
    return done


def test_api(device, tmp_path):
    run_program("api", device, HERE / "kernels.cu", folder=tmp_path)


@pytest.mark.slow
def test_api_on_intels_driver(tmp_path):
    vendors = harness.need_toolchain("intel") / "etc/OpenCL/vendors"
    run_program("api", "opencl", HERE / "kernels.cu", folder=tmp_path, env={"OCL_ICD_VENDORS": str(vendors)})


@pytest.mark.slow
def test_api_with_no_shared_virtual_memory(tmp_path):
    done = run_program("api", "opencl", HERE / "kernels.cu", folder=tmp_path,
                       prefix=[harness.need_program("oclgrind")])
    assert "Invalid" not in done.stderr


@pytest.mark.slow
def test_api_in_a_locale_with_a_decimal_comma_and_a_dotless_i(tmp_path):
    command = [harness.need_program("localedef"), "-i", "tr_TR", "-f", "ISO-8859-9", tmp_path / "tr"]
    if subprocess.run(command, capture_output=True).returncode:
        harness.missing("locales")
    done = run_program("api", "cpu", HERE / "kernels.cu", folder=tmp_path,
                       env={"LOCPATH": str(tmp_path), "LC_ALL": "tr", "CROSSWARP_CACHE_SIZE": "0"})
    assert "a half as 0,5" in done.stdout


@pytest.mark.parametrize("failing, needs", [("memory", "cpu"), ("opencl", "opencl")])
def test_each_failure_is_an_error_and_leaks_nothing(failing, needs, tmp_path):
    harness.need_device(needs)
    run_program("failures", failing, folder=tmp_path, env={"CROSSWARP_CACHE_DIR": str(tmp_path / "cache")})


def test_opencl_is_declared_as_khronos_does():
    if not Path("/usr/include/CL/cl.h").exists():
        harness.missing("the OpenCL headers")
    subprocess.run(["cc", "-fsyntax-only", f"-I{harness.ROOT}", f"-I{harness.ROOT}/include",
                    HERE / "conformance.c"], check=True)


def test_damaged_files_are_read_safely(work):
    source = work.file_of("struct S { S *next; float2 v[2]; };\n__constant__ int c = 1;\n"
                          "__global__ void k(S s, cw::array<int, 2> a) { assert(c); a(0, 0) = s.v[1].x; }")
    harness.need_compiler("cuda")
    harness.crosswarp("compile", source, "--target", "cuda", "--bundle", "-o", work.folder / "k.cwb")
    run_program("mutate", "k.cwb", work.save("array", np.ones((2, 3), ">f4")), folder=work.folder)
