"""What address-space inference prints and refuses, and the kernel parameters that OpenCL forbids."""
import re

import numpy as np
import pytest

import harness
from cases.case import ANSWERED, ARGUMENTS

CASES = [case for case in ANSWERED if case.group == "spaces"]
WITH_POINTER_TABLES = ("pointers_held_in_memory", "objects_and_calls_in_each_space")


def definitions(text, name):
    return re.findall(rf"^\w.*\b{name}\w*\((.*)\)$", text, re.M)


@pytest.mark.slow
@pytest.mark.parametrize("driver", ["intel", "oclgrind"])
@pytest.mark.parametrize("case", CASES, ids=str)
def test_tagged_addresses_work_on_other_drivers(work, case, driver):
    if driver == "oclgrind" and case.path.stem in WITH_POINTER_TABLES:
        pytest.skip("Oclgrind cannot initialise a constant that holds pointers")
    case.compare(work.run(case.path, driver, *case.flags, **ARGUMENTS))


def test_a_function_has_one_copy_for_each_mix_and_no_tags(work):
    text = work.emit("""
        __device__ float first(const float *p) { float v = p ? *p : 0; return v; }
        __global__ void k(const float *x, float *y) {
            __shared__ float tile[4];
            tile[0] = first(x) + first(y) + first(nullptr);
            y[0] = first(tile) + first(tile + 1);
        }""", "opencl")
    spaces = [re.search(r"__\w+", found)[0] for found in definitions(text, "first")]
    assert sorted(spaces) == ["__global", "__local"]
    assert "ulong" not in text


def test_aligning_a_pointer_keeps_its_space(work):
    text = work.emit("""
        __global__ void k(float *y) {
            extern __shared__ char bytes[];
            float *aligned = (float *)(((size_t)bytes + 15) & ~(size_t)15);
            y[0] = aligned[0];
        }""", "opencl")
    assert "__local float *aligned" in text


def test_an_atomic_on_a_local_variable_is_refused_at_its_call(work):
    errors = work.refusal("""__global__ void k(float *y) {
        float own = 0;
        atomicAdd(y, 1.0f);
        atomicAdd(&own, 1.0f);
        y[1] = own;
    }""", "opencl")
    assert {line for line, _ in errors} == {4} and "private memory" in errors[0][1]


@pytest.mark.parametrize("target", ["opencl", "cpu"])
def test_a_changing_variable_that_starts_with_an_address_is_refused(work, target):
    errors = work.refusal("""__device__ int pool[8];
        __device__ int *top = pool;
        __global__ void k() { *top++ = 1; }""", target)
    assert errors[0][0] == 2 and "initialised with an address" in errors[0][1]


@pytest.mark.parametrize("start, is_needed", [
    ("Link last = {}, own = {&last}, *link = &own;", False),
    ("Link *link = (Link *)r;", True), ("Link *link = &head;", True)])
def test_only_pointers_in_device_memory_need_shared_pointers(work, start, is_needed):
    source = f"""struct Link {{ Link *next; }};
        __device__ Link head;
        __global__ void k(int *r) {{ {start} for (; link; link = link->next) ++*r; }}"""
    done = harness.attempt("emit", work.file_of(source), "--target", "opencl", "--manifest",
                           work.folder / "manifest")
    assert done.returncode == 0 and ("shared-pointers" in (work.folder / "manifest").read_text()) == is_needed


def test_too_many_mixes_of_spaces_are_refused(work):
    names = [f"p{i}" for i in range(14)]
    parameters = ", ".join(f"int *{name}" for name in names)
    lines = [f"__device__ void f14({parameters}) {{ *p0 = 1; }}"]
    for i in reversed(range(14)):
        changed = ", ".join(names[:i] + ["&own"] + names[i + 1:])
        lines.append(f"__device__ void f{i}({parameters}) {{ int own; f{i + 1}({', '.join(names)}); "
                     f"f{i + 1}({changed}); }}")
    lines.append(f"__global__ void k(int *r) {{ f0({', '.join('r' * 14)}); }}")
    assert "mixes of address spaces" in work.refusal("\n".join(lines), "opencl")[0][1]


def test_parameters_that_opencl_forbids(work, device):
    result = work.run("""
        enum class Mode : short { off, on };
        typedef size_t extent;
        struct Flags { bool first; int count; bool rest[2]; size_t size; };
        __global__ void k(long *r, bool on, extent size, Mode mode, Flags flags,
                          cw::array<const int, 2> grid) {
            long *out = r;
            *out++ = on + 2 * (mode == Mode::on);
            *out++ = size + flags.size;
            *out++ = flags.first + 2 * flags.rest[0] + 4 * flags.rest[1] + 8 * flags.count;
            *out++ = grid(1, 2) + 100 * grid.shape[1];
        }""", device, "--grid", 1, "--block", 1, r="zeros:4", on=1, size=2**40, mode=1, flags="1,3,0,1,7",
                      grid=np.asfortranarray(np.arange(6, dtype="i4").reshape(2, 3)))
    assert result["r"].tolist() == [3, 2**40 + 7, 29, 305]
