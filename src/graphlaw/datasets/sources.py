"""Where the papers' data sets come from. Local copies and downloads have the same layout."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Download:
    folder: str  # its address, less the file's name
    checksum: str | None = None


_JUELICH = "https://ped.fz-juelich.de/experiments"
_HERMES = f"{_JUELICH}/2009.05.12_Duesseldorf_Messe_Hermes/data/zip"
_BASIGO = f"{_JUELICH}/2013.06.19_Duesseldorf_Messe_BaSiGo"
_QM8 = "https://raw.githubusercontent.com/raghurama123/ExcitedStatesQM8/main/22k_electronic_spectra_TDDFT_CC2"
_ONE_WAY = "2009unidirectional_open_trajectories_txt.zip"
_TWO_WAY = [f"2009bidirectional_{kind}_trajectories_txt.zip" for kind in ("free", "symmetric", "asymmetric")]
CIFAR = "cifar-10-binary.tar.gz"

DOWNLOADS = {
    "qm7.mat": Download(
        "http://quantum-machine.org/data", "sha256:fd6c26c1086887310518e6a6da778253bc5d3ceb8166007a679a740fff9ee6ea"
    ),
    "gdb8_22k_elec_spec.txt": Download(_QM8, "sha256:9830940d7bf02f92f1b0ae7e00851652b08fdd81c31b0f61950e648e59fc2ea0"),
    "XYZ_B3LYP_631G2dfp.xyz": Download(_QM8),
    "iso17.tar.gz": Download("http://www.quantum-machine.org/datasets"),
    CIFAR: Download("https://www.cs.toronto.edu/~kriz", "md5:c32a1d4ab5d03f1284b67883e8d87530"),
    "traj_UNI_CORR_500_01.txt": Download(f"{_BASIGO}/result/corrected/UNI_CORR_500_Gregor"),
    "2013bidirectional_trajectories_txt.zip": Download(
        f"{_BASIGO}/data/2013bidirectional", "sha256:bdec17c9549b1790fcc02c98a31a62d1adbd96fa756ed540f07ce636ce97df7e"
    ),
    **dict.fromkeys([_ONE_WAY, *_TWO_WAY], Download(_HERMES)),
}
_ARCHIVES = {
    "reference.db": ["iso17.tar.gz"],
    "bi_corr": ["2013bidirectional_trajectories_txt.zip"],
    "uo-": [_ONE_WAY],
    "bo": _TWO_WAY,
}


def downloads_for(member: str) -> list[str]:
    """The downloads of which one is, or holds, a file such as juelich/uo-070-180-180.txt."""
    name = Path(member).name
    return next((archives for start, archives in _ARCHIVES.items() if name.startswith(start)), [name])


def local_copy(member: str, folder: str | Path) -> Path | None:
    """Trajectories and extended XYZ may be compressed with xz."""
    names = [member] + [f"{member}.xz"] * (member.startswith("juelich") or member.endswith("extxyz"))
    return next((file for name in names if (file := Path(folder, name)).is_file()), None)
