"""Made-up copies of the papers' real data sets, in their layouts, and a preset that builds everything from them."""

import io
import tarfile

import numpy as np
from PIL import Image

from graphlaw.crowds.recordings import RUNS

HURRIED = {"engine_effort": 0.02, "repeats": 1, "training": {"search_steps": 10, "final_steps": 50}}
TINY = {
    "reduced_scale": True,
    "systems": ["spring", "circuit"],
    "methods": ["paper", "auto"],
    "engines": ["operon"],
    "seeds": [0],
    "pairs": 400,
    "penalty": 0.1,
    "other_penalties": [],
    "printed": HURRIED,
    "repaired": HURRIED,
    "table5": {"penalties": [0.1], "seeds": [0]},
    "random_search": {"effort": 0.3, "seeds": [0]},
    "pedestrians": {"effort": 0.01, "seeds": [0]},
    "images": {"reduced_scale": True, "seeds": [0], "images": 20, "side": 16, "epochs": 1, "grid": 3, "probes": 1}
    | {"subsets": None, "threads": 1},
    "isgr": {"reduced_scale": True, "tasks": ["newtonian", "hamiltonian", "qm7"], "models": ["egnn"], "seeds": [0]}
    | {"graphs": 100, "recipe": "fast", "epochs": 2, "trials": 1, "fixed_k": []}
    | {"probes": {"molecules": 1, "frames": 1, "subsets": 1024}},
}


def trajectories(name, people=12, seconds=11):
    """People who weave along a run's corridor, in its unit, frame rate and direction."""
    run, rng, lines = RUNS[name], np.random.default_rng(list(RUNS).index(name)), []
    time = np.arange(int(seconds * run.fps)) / run.fps
    for person in range(people):
        way = -1 if run.flow == "two_way" and person % 2 else 1
        along = way * (rng.uniform(1, 1.2) * time - 6 + 0.1 * np.sin(time + rng.uniform(0, 6)))
        across = run.width * rng.uniform(0.3, 0.7) + 0.2 * np.sin(0.7 * time + rng.uniform(0, 6))
        spots = np.array([across, along] if run.along_y else [along, across]).T * (100 if run.unit == "cm" else 1)
        lines += [f"{person + 1} {frame + 10 * person} {x:.4f} {y:.4f} 1.7" for frame, (x, y) in enumerate(spots)]
    return "\n".join(lines) + "\n"


def molecules(count=100):
    rng, frames = np.random.default_rng(0), []
    for _ in range(count):
        atoms = 2 * rng.normal(size=(rng.integers(10, 12), 3))
        head = f"{len(atoms)}\nProperties=species:S:1:pos:R:3 atomization_energy={atoms.std(axis=0).sum()}\n"
        frames.append(head + "".join(f"{rng.choice(['C', 'H'])} {x} {y} {z}\n" for x, y, z in atoms))
    return "".join(frames)


def picture(seed, suffix="png"):
    stream = io.BytesIO()
    Image.fromarray(np.random.default_rng(seed).integers(256, size=(20, 24, 3), dtype=np.uint8)).save(stream, suffix)
    return stream.getvalue()


def write_tar(file, members):
    with tarfile.open(file, "w:gz") as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))


def write_data(folder):
    for name in ("juelich", "molecules", "cifar10"):
        (folder / name).mkdir(parents=True)
    for name in RUNS:
        (folder / "juelich" / f"{name}.txt").write_text(trajectories(name))
    (folder / "molecules/qm7.extxyz").write_text(molecules())
    images = {f"{'train' if k < 20 else 'test'}/class{k % 2}/{k}.png": picture(k) for k in range(24)}
    write_tar(folder / "cifar10/images.tar.gz", images)
