import lzma
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from ase import Atoms
from ase.db import connect
from scipy.io import savemat

from graphlaw import InputError, read_molecules
from graphlaw.datasets.isgr_tasks import located

ISO17_SAMPLE = Path(__file__).parents[2] / "shared/data/molecules/iso17_layout_sample.db"
HEAD = "Properties=species:S:1:pos:R:3:forces:R:3:q:R:1"
WATER = f'3\n{HEAD} energy=-2.5 H=7 dipole="0 1 2"\nO 0 0 0 1 2 3 -.8\nH 1 0 0 4 5 6 .4\nH 0 1 0 7 8 9 .4\n'
SALT = f'2\n{HEAD} energy=-1.5 H=8 dipole="3 4 5"\nNa 0 0 0 0 0 1 1\nCl 0 0 2.4 0 0 -1 -1\n'


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, target="energy", name="molecules.xyz", **options):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return read_molecules(tmp_path / name, target, **options)

    return write_and_read


def test_only_elements_positions_and_the_target_are_read(read):
    tables = read(WATER + SALT)
    assert tables["graphs"].to_dict("list") == {"graph": [0, 1], "energy": [-2.5, -1.5]}
    assert list(tables["nodes"]) == ["graph", "node", "pos_x", "pos_y", "pos_z", "is_H", "is_O", "is_Na", "is_Cl"]
    assert tables["nodes"].iloc[4].tolist() == [1, 1, 0, 0, 2.4, 0, 0, 0, 1]


@pytest.mark.parametrize("frames", [WATER + SALT, WATER + WATER])
def test_a_target_finds_its_level_even_beside_three_atoms(read, frames):
    assert read(frames, "Forces")["nodes"]["forces_y"].tolist()[:3] == [2, 5, 8]
    assert read(frames, "q")["nodes"]["q"].tolist()[:3] == [-0.8, 0.4, 0.4]
    assert read(frames, "dipole")["graphs"].iloc[0].tolist() == [0, 0, 1, 2]
    assert read(frames, "H")["graphs"]["H"][0] == 7


def test_files_as_people_save_them(read):
    clean = read(WATER + SALT)
    for name, text in [
        ("gaps.xyz", f"\n{WATER}\n\n{SALT}\n"),
        ("windows.XYZ", "\ufeff" + (WATER + SALT).replace("\n", "\r\n").rstrip()),
        ("case.extxyz", (WATER + SALT).replace("Cl ", "CL\t").replace("O ", "o ")),
        ("packed.extxyz.xz", lzma.compress((WATER + SALT).encode())),
    ]:
        for table, frame in read(text, name=name).items():
            pd.testing.assert_frame_equal(frame, clean[table])


def test_a_frame_without_the_target_is_not_scored(read, caplog):
    assert read(WATER + SALT.replace("energy=-1.5", ""))["graphs"]["energy"].isna().tolist() == [False, True]
    assert "1 of 2 frames" in caplog.text


@pytest.mark.parametrize(
    ("text", "target", "message"),
    [
        (WATER, "gap", "no frame has the target 'gap'; they have 'H', 'dipole', 'energy', 'forces', 'q'"),
        ("1\n\nH 0 0 0\n", "energy", "no frame has the target 'energy'; they have none"),
        (WATER + SALT.replace("Cl", "Zz"), "energy", "line 6 has the unknown element 'Zz'"),
        (WATER + SALT.replace("Cl", "X"), "energy", "frame 2 has an unknown element"),
        (WATER + SALT.replace("H=8", 'H="8 9"'), "H", r"shape \(2,\) in frame 2"),
        (WATER.replace("H=7", 'H="1 2 3 4"'), "H", r"has the shape \(4,\)"),
        (WATER + SALT.replace("H=8", "H=high"), "H", "frame 2 is not a finite number"),
        (WATER.replace("3\n", "2\n", 1) + SALT, "energy", "line 5 should be a frame's number of atoms"),
        (WATER.replace("3\n", "4\n", 1) + SALT, "energy", "line 1 does not have 4 atoms"),
        (WATER + SALT[:-22], "energy", "line 6 does not have 2 atoms"),
        (WATER.replace(" 7 8 9", " 7 8"), "energy", "line 1 does not have 3 atoms with the columns"),
        (WATER.replace("H 1 0", "H nan 0"), "energy", "frame 1 has a position that is not finite"),
        (WATER.replace("H=7", 'Lattice="5 0 0 0 5 0 0 0 5"'), "energy", "frame 1 has a periodic cell"),
        ("", "energy", "holds no molecules"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, text, target, message):
    with pytest.raises(InputError, match=message):
        read(text, target)


@pytest.mark.parametrize("name", ["junk.db", "junk.mat", "junk.xyz.xz", "junk.txt", "junk.sdf"])
def test_a_file_of_another_kind_is_refused_and_left_alone(read, name, tmp_path):
    with pytest.raises(InputError, match=name):
        read(junk := b"this is no file of molecules\n" * 9, name=name)
    assert (tmp_path / name).read_bytes() == junk


def test_an_element_that_a_network_has_not_seen_is_refused(read):
    with pytest.raises(InputError, match="frame 2 has the element Na"):
        read(WATER + SALT, None, columns=["is_H", "is_O", "pos"])


def test_qm7s_layout_is_padded_and_in_bohr(tmp_path):
    positions = np.zeros((2, 3, 3))
    positions[:, 1, 0] = 2
    savemat(tmp_path / "qm7.mat", {"Z": [[6.0, 1, 0], [8, 1, 1]], "R": positions, "T": [[-400.0, -200]]})
    tables = read_molecules(tmp_path / "qm7.mat", "atomization_energy")
    assert tables["nodes"]["pos_x"].tolist() == pytest.approx([0, 1.058354, 0, 1.058354, 0], abs=1e-6)
    assert tables["graphs"]["atomization_energy"].tolist() == [-400, -200]


def test_qm8s_layout_has_spectra_and_geometries_apart(tmp_path, read):
    frames = "2\nMolecule 1 CO C=O\nC 0 0 0\nO 0 0 1.1\n1\nMolecule 2 N N\nN 0 0 0\n"
    (tmp_path / "XYZ_B3LYP_631G2dfp.xyz").write_text(frames)
    rows = [" ".join(map(str, [index, *np.arange(16) + index / 10])) for index in (1, 2)]
    tables = read("\n".join(["# Index E1-CC2 ...", *rows]), "E1_CC2", "gdb8_22k_elec_spec.txt")
    assert tables["graphs"]["E1_CC2"].tolist() == [0.1, 0.2]
    with pytest.raises(InputError, match="for each of 2 molecules"):
        read(rows[0], "E1_CC2", "gdb8_22k_elec_spec.txt")


def test_iso17s_layout_is_a_database_and_is_preferred_to_its_stand_in(tmp_path):
    (tmp_path / "molecules/iso17").mkdir(parents=True)
    with pytest.raises(InputError, match=r"iso17/reference\.db or rmd17"):
        located("md", tmp_path)
    (tmp_path / "molecules/rmd17.extxyz.xz").touch()
    assert "STAND-IN" in located("md", tmp_path)[0].label
    forces = [[1.0, 2, 3], [4, 5, 6]]
    database = connect(tmp_path / "molecules/iso17/reference.db")
    database.write(Atoms("CO", [[0, 0, 0], [0, 0, 1]]), total_energy=-3.0, data={"atomic_forces": forces})
    source, file = located("md", tmp_path)
    assert read_molecules(file, source.target)["nodes"].filter(like="forces").to_numpy().tolist() == forces


@pytest.mark.skipif(not ISO17_SAMPLE.exists(), reason="needs the real ISO17 rows of ../shared/data")
def test_real_iso17_rows():
    nodes = read_molecules(ISO17_SAMPLE, "atomic_forces")["nodes"]
    assert nodes[["is_C", "is_O", "is_H"]].sum().tolist() == [40 * 7, 40 * 2, 40 * 10]
    assert read_molecules(ISO17_SAMPLE, "total_energy")["graphs"]["total_energy"].between(-11600, -11400).all()
