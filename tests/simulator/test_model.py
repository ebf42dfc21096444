"""The simulator is an oracle, so it must itself behave as the vendors document, and notice faults."""
import numpy as np
import pytest

import simulator


def run(body, machine, threads):
    source = f"__global__ void test(long *r) {{ int t = threadIdx.x; {body} }}"
    return simulator.run_text(source, machine, 1, threads, {"r": np.zeros(threads, "i8")})["r"].tolist()


def test_masked_lanes_meet_at_different_call_sites():
    body = "if (t & 1) r[t] = __shfl_xor_sync(~0u, t, 1); else r[t] = __shfl_xor_sync(~0u, -t, 1);"
    assert run(body, "cuda:sm_90", 32) == [-(t - 1) if t & 1 else t + 1 for t in range(32)]


@pytest.mark.parametrize("body, complaint", [
    ("__syncwarp(0xffff);", "leaves it out"),
    ("if (t < 16) __syncwarp(); __syncthreads();", "never come"),
])
def test_wrong_masks_fail(body, complaint):
    with pytest.raises(simulator.Failure, match=complaint):
        run(body, "cuda:sm_90", 32)


@pytest.mark.parametrize("machine, lanes", [("hip:gfx90a", 64), ("hip:gfx1030", 32)])
def test_lanes_join_again_after_continue(machine, lanes):
    body = """int i = 0;
              while (i++ < 3) {
                  r[t] += __builtin_popcountll(__ballot(1));
                  if (t % 4) continue;
                  r[t] += 1000 * __builtin_popcountll(__ballot(1));
              }"""
    assert run(body, machine, 64) == [3 * lanes + (t % 4 == 0) * 750 * lanes for t in range(64)]


def test_permutes_read_zero_from_lanes_that_are_not_active():
    body = "if (t < 40) r[t] = __builtin_amdgcn_ds_bpermute(4 * (t + 30), t + 1);"
    assert run(body, "hip:gfx90a", 64) == [(t + 30) % 64 + 1 if t < 40 and (t + 30) % 64 < 40 else 0
                                           for t in range(64)]


def test_a_missing_barrier_shows():
    body = "__shared__ int s[64]; s[t] = 1; %s r[t] = s[63 - t];"
    assert run(body % "__syncthreads();", "cuda:sm_90", 64) == [1] * 64
    assert run(body % "", "cuda:sm_90", 64) != [1] * 64
