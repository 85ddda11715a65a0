"""Where each data file lies: a local copy, or else what a rule downloads."""

from graphlaw.crowds.recordings import FLOWS, RUNS as CROWD_RUNS
from graphlaw.datasets.isgr_tasks import SOURCES, located
from graphlaw.datasets.sources import CIFAR, DOWNLOADS, downloads_for, local_copy
from graphlaw.errors import InputError

LOCAL = config.get("local_data", "data")
FETCHED = f"{config['results']}/downloads"


def archives_of(wildcards):
    return [f"{FETCHED}/archives/{name}" for name in downloads_for(wildcards.member)]


def crowd_files(flow):
    members = {name: f"juelich/{name}.txt" for name, run in CROWD_RUNS.items() if run.flow == flow}
    return {name: str(local_copy(member, LOCAL) or f"{FETCHED}/{member}") for name, member in members.items()}


@cache
def isgr_source(task):
    """A task's source, the folder that it is read from, and its files."""
    try:
        source, file = located(task, LOCAL)
    except InputError:
        source = SOURCES[task][0]
        names = [source.file, *["XYZ_B3LYP_631G2dfp.xyz"] * (task == "qm8")]
        return source, FETCHED, [f"{FETCHED}/molecules/{name}" for name in names]
    return source, LOCAL, [str(file)] if file else []


def cifar_archives():
    official = local_copy(f"cifar10/{CIFAR}", LOCAL)
    copies = [official] if official else sorted(Path(LOCAL, "cifar10").glob("*.tar*"))
    return list(map(str, copies)) or [f"{FETCHED}/archives/{CIFAR}"]


def image_sets():
    """By name, the label that stands on the results, and the folder."""
    label = "CIFAR-10" + " (a copy, not the official file)" * (not cifar_archives()[0].endswith(CIFAR))
    own = {name: (name, folder) for name, folder in config.get("image_folders", {}).items()}
    return {"cifar10": (label, f"{ROOT}/isgr/data/cifar10")} | own


def data_files(wildcards):
    """All that `everything` reads."""
    tasks = [file for task in section("isgr")["tasks"] for file in isgr_source(task)[2]]
    crowds = [file for flow in FLOWS for file in crowd_files(flow).values()]
    return [*tasks, *crowds, *cifar_archives() * ("cifar10" not in config.get("image_folders", {}))]
