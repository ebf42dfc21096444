"""The programs in examples/arrays."""
import os
import re
import subprocess

import numpy as np
from scipy import ndimage

import harness


def numbers_from(name, *words):
    command = [harness.BUILD / "examples/arrays" / name, harness.ROOT / f"examples/arrays/{name}.cu", *words]
    done = subprocess.run(command, env={**os.environ, "CROSSWARP_DEVICE": "cpu"}, capture_output=True,
                          text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return np.array([re.findall(r"-?[\d.]+", line) for line in done.stdout.splitlines()], float)


def test_distances():
    north = np.radians([30.04, -12.05, 51.51, -33.87, 35.68])
    east = np.radians([31.24, -77.04, -0.13, 151.21, 139.69])
    points = np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
    matrix = 6371 * np.arccos(np.clip(points.T @ points, -1, 1))
    np.testing.assert_allclose(numbers_from("distances"), np.column_stack([matrix, matrix.max(1)]), atol=0.6)


def test_products():
    shoulder, elbow, x, y = numbers_from("products").T
    hand = 0.4 * np.exp(1j * np.radians(shoulder)) + 0.3 * np.exp(1j * np.radians(shoulder + elbow))
    assert len(x) == 4
    np.testing.assert_allclose(x + 1j * y, hand, atol=1e-3)


def test_heat(work):
    [[before, after, steps]] = numbers_from("heat", work.folder / "heat.ppm")
    y, x = np.indices((200, 320))
    squared = (x - 110)**2 + (y - 100)**2
    plate = 1.0 * ((squared > 35**2) & (squared < 70**2) | (x >= 230) & (x < 260) & (y < 150))
    assert before == after == plate.sum()
    for _ in range(int(steps)):
        plate += 0.2 * ndimage.laplace(plate, mode="nearest")
    pixels = (work.folder / "heat.ppm").read_bytes().removeprefix(b"P6\n320 200\n255\n")
    colours = 255 * np.clip(3 * plate[..., None] - np.arange(3), 0, 1)
    np.testing.assert_allclose(np.frombuffer(pixels, "uint8"), colours.ravel(), atol=1.01)
