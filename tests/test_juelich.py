import lzma
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import graphlaw

HEADER = "# framerate: 25 fps\n# id frame x/cm y/cm z/cm\n"
ARCHIVE = Path(os.environ.get("GRAPHLAW_JUELICH", "no such folder"))


def walkers(swerve_after=np.inf):
    """One speeds up at 0.2 m/s² from the left; one comes steadily from the right."""
    lines = []
    for frame in range(150):
        t = frame / 25
        lines.append(f"1 {frame} {100 * (-4 + t + 0.1 * t * t)} {100 + 50 * max(t - swerve_after, 0)} 170")
        lines.append(f"2 {frame} {100 * (5 - 1.2 * t)} 300 170")
    return "\n".join(lines) + "\n"


def read(path, text, **options):
    path.write_bytes(lzma.compress(text.encode()) if path.suffix == ".xz" else text.encode())
    return graphlaw.read_juelich(path, **options)["nodes"]


def test_metres_seconds_and_headings(tmp_path):
    nodes = read(tmp_path / "run.txt.xz", HEADER + walkers())
    first, second = (nodes[nodes.node == person].dropna() for person in (1, 2))
    assert len(first) == 20
    np.testing.assert_allclose(first.acc_x, 0.2)
    np.testing.assert_allclose(first.vel_x, 1 + 0.2 * (first.time - 0.5))
    np.testing.assert_allclose(second[["vel_x", "heading_x", "heading_y"]], np.tile([-1.2, -1, 0], (20, 1)))


def test_inputs_do_not_see_the_future(tmp_path):
    straight, swerving = (read(tmp_path / "run.txt", HEADER + walkers(after)) for after in (np.inf, 3))
    inputs = [column for column in straight if not column.startswith("acc")]
    pd.testing.assert_frame_equal(straight.query("time <= 3")[inputs], swerving.query("time <= 3")[inputs])
    assert swerving.query("time <= 3").acc_y.max() > 0


def test_a_missing_header_is_never_guessed(tmp_path):
    with pytest.raises(graphlaw.InputError, match="--fps"):
        read(tmp_path / "run.txt", walkers())
    told = read(tmp_path / "run.txt", walkers(), unit="cm", fps=25)
    pd.testing.assert_frame_equal(told, read(tmp_path / "run.txt", HEADER + walkers()))


@pytest.mark.skipif(not ARCHIVE.is_dir(), reason="GRAPHLAW_JUELICH names no folder with the archive's files")
def test_real_pedestrians_walk_along_their_heading():
    nodes = graphlaw.read_juelich(ARCHIVE / "bi_corr_400_b_03.txt.xz")["nodes"]
    assert 0.7 < (nodes.vel_x * nodes.heading_x).mean() < 1.5
