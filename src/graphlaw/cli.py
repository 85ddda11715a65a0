"""The command line. Each command is one call into the library."""

import logging
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import graphlaw
from graphlaw.errors import InputError

app = typer.Typer(
    help="Find the formula behind measurements on graphs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Data = Annotated[Path, typer.Argument(help="Folder with the tables nodes, edges, graphs and static (Parquet or CSV).")]
LawFile = Annotated[Path, typer.Argument(help="A law.json, or the folder that holds it.")]
Target = Annotated[str, typer.Option(metavar="NAME", help="The column or vector to explain.")]
Folder = Annotated[Path, typer.Option(metavar="DIR", help="Folder for the results.")]
Directed = Annotated[bool, typer.Option("--directed", help="Each edge row is one direction, source to target.")]
Undirected = Annotated[bool, typer.Option("--undirected", help="Each edge row stands for both directions.")]
Connect = Annotated[str | None, typer.Option(metavar="RULE", help="Make the edges: full, knn:K or radius:R.")]
Vectors = Annotated[list[str] | None, typer.Option(metavar="NAME=X,Y[,Z]", help="Join columns into a vector.")]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result.")]
AnyData = Annotated[Path, typer.Argument(help="A folder of tables or, for a network, a file of molecules.")]
Subject = Annotated[
    Path, typer.Argument(metavar="RESULT", help="A law.json, or a folder that holds a law or a network.")
]
Model = Annotated[str, typer.Option(metavar="NAME", help="egnn, molformer, or your own as module:factory.")]
OwnModel = Annotated[str | None, typer.Option(metavar="MODULE:FACTORY", help="Needed if the network is your own.")]
Recipe = Annotated[str, typer.Option(metavar="NAME", help="fast, or paper for the printed settings.")]
Epochs = Annotated[int | None, typer.Option(metavar="N", help="By default as many as take a few minutes.")]
Device = Annotated[str, typer.Option(metavar="NAME", help="For a network: cpu, cuda, cuda:1, ...")]
TorchThreads = Annotated[int, typer.Option(metavar="N", help="Cores to use. Small networks gain little from more.")]


@app.command()
def simulate(
    name: Annotated[str, typer.Argument(help="Such as spring, kuramoto, nbody_charge_3d or random.")],
    out: Folder,
    pairs: Annotated[
        int | None, typer.Option(metavar="N", help="Number of snapshots; by default the system's.")
    ] = None,
    seed: Seed = 0,
    noise: Annotated[float | None, typer.Option(metavar="DB", help="Noise on the target; 20 is a tenth.")] = None,
    wrong_edges: Annotated[float, typer.Option(metavar="SHARE", help="Record this share of edges wrongly.")] = 0.0,
) -> None:
    """Write the tables of a built-in system."""
    from graphlaw.datasets.systems import system_named

    graphlaw.simulate(name, pairs, seed, noise=noise, wrong_edges=wrong_edges, out=out)
    system = system_named(name, seed)
    print(f"wrote {out}; its target is {system.target}" + f", and its law {system.law}" * (name == "random"))


@app.command()
def juelich(
    file: Annotated[Path, typer.Argument(help="A trajectory file of the Jülich pedestrian archive; may end in .xz.")],
    out: Folder,
    unit: Annotated[str | None, typer.Option(metavar="m|cm", help="Needed if the header has no unit.")] = None,
    fps: Annotated[float | None, typer.Option(help="Needed if the header has no frame rate.")] = None,
) -> None:
    """Turn pedestrian trajectories into tables, with the target acc."""
    graphlaw.read_juelich(file, unit, fps, out=out)
    print(f"wrote {out}; its target is acc")


@app.command()
def discover(
    data: Data,
    target: Target,
    out: Folder,
    directed: Directed = False,
    undirected: Undirected = False,
    connect: Connect = None,
    vector: Vectors = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="auto, refine, pooled, flow, paper, symdl or fullgn.")
    ] = "auto",
    engine: Annotated[str, typer.Option(metavar="NAME", help="operon or pysr.")] = "operon",
    operators: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="Beside + - * /: any of pow,exp,log,sin,cos,tanh,abs,sign, or none."),
    ] = None,
    seed: Seed = 0,
    threads: Annotated[int | None, typer.Option(metavar="N", help="Cores to use; by default all, up to 4.")] = None,
    time_limit: Annotated[float | None, typer.Option(metavar="S", help="Stop searching after S seconds.")] = None,
) -> None:
    """Find the formula for a target."""
    how = _reading(directed, undirected, connect, vector)
    settings: dict[str, Any] = {"method": method, "engine": engine, "threads": threads, "time_limit": time_limit}
    print(graphlaw.discover(data, target, out=out, operators=operators, seed=seed, **how, **settings))
    print(f"wrote {out / 'law.json'} and {out / 'report.html'}")


@app.command(context_settings={"ignore_unknown_options": True})  # a formula may start with a minus sign
def fit(
    formula: Annotated[str, typer.Argument(help="For example 'c * sum_ij((V_j - V_i)^2 / R_ij)'.")],
    data: Data,
    target: Target,
    out: Folder,
    param: Annotated[list[str] | None, typer.Option(metavar="NAME[=START]", help="A constant to fit.")] = None,
    directed: Directed = False,
    undirected: Undirected = False,
    connect: Connect = None,
    vector: Vectors = None,
    seed: Seed = 0,
) -> None:
    """Fit the constants of your own formula, and judge it."""
    given = _pairs("--param", param).items()
    starts = {name: _number(f"--param {name}: the start", start) if start else None for name, start in given}
    print(
        graphlaw.fit(
            formula, data, target, starts, out=out, seed=seed, **_reading(directed, undirected, connect, vector)
        )
    )
    print(f"wrote {out / 'law.json'} and {out / 'report.html'}")


@app.command()
def train(
    data: AnyData,
    target: Target,
    out: Folder,
    model: Model = "egnn",
    rewire: Annotated[str, typer.Option(metavar="NAME", help="none, isgr, fa, digl or sdrf.")] = "none",
    setting: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=NUMBER", help="A setting of the rewiring, as alpha=0.2.")
    ] = None,
    directed: Directed = False,
    undirected: Undirected = False,
    connect: Connect = None,
    vector: Vectors = None,
    recipe: Recipe = "fast",
    epochs: Epochs = None,
    seed: Seed = 0,
    device: Device = "cpu",
    threads: TorchThreads = 1,
) -> None:
    """Train a network. The same command resumes a run that was killed."""
    numbers = {name: _number(f"--set {name}:", text) for name, text in _pairs("--set", setting).items()}
    settings = {name: int(number) if number.is_integer() else number for name, number in numbers.items()}
    how = _reading(directed, undirected, connect, vector)
    how |= {"model": model, "recipe": recipe, "epochs": epochs, "device": device, "threads": threads}
    print(graphlaw.train(data, target, out=out, rewire=rewire, settings=settings, seed=seed, **how))
    print(f"wrote {out / 'network.json'}")


@app.command()
def compare(
    data: AnyData,
    target: Target,
    out: Folder,
    model: Model = "egnn",
    seeds: Annotated[int, typer.Option(metavar="N", help="Repeats, each with its own split.")] = 3,
    trials: Annotated[int, typer.Option(metavar="N", help="Settings to try for each of ISGR, DIGL and SDRF.")] = 2,
    directed: Directed = False,
    undirected: Undirected = False,
    connect: Connect = None,
    vector: Vectors = None,
    recipe: Recipe = "fast",
    epochs: Epochs = None,
    device: Device = "cpu",
    threads: TorchThreads = 1,
) -> None:
    """Train a network under every rewiring and both controls: about 11 runs a seed."""
    how = _reading(directed, undirected, connect, vector)
    how |= {"model": model, "recipe": recipe, "epochs": epochs, "device": device, "threads": threads}
    graphlaw.compare(data, target, out=out, seeds=seeds, trials=trials, **how)
    print((out / "comparison.md").read_text(encoding="utf-8"))
    print(f"wrote {out / 'comparison.md'} and {out / 'comparison.parquet'}")


@app.command()
def strength(
    law: Subject,
    data: AnyData,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="A .csv or .parquet file.")] = None,
    samples: Annotated[int, typer.Option(metavar="N", help="Graphs to draw from the data.")] = 10,
    subsets: Annotated[
        int | None, typer.Option(metavar="N", help="To evaluate of each; by default all, up to 18 nodes.")
    ] = None,
    untrained: Annotated[bool, typer.Option("--untrained", help="A network as it was before training.")] = False,
    behind: Annotated[bool, typer.Option("--behind", help="Train the network behind a law, and measure that.")] = False,
    model: OwnModel = None,
    seed: Seed = 0,
    device: Device = "cpu",
) -> None:
    """Measure which orders of interaction a law or a network holds."""
    from graphlaw.probing import summary

    subject = _opened(law, model, device)
    if untrained:
        if isinstance(subject, graphlaw.Law):
            raise InputError("--untrained is for a network, and this is a law")
        subject = subject.at(0)
    print(
        summary(
            graphlaw.strength_of(subject, data, out=out, samples=samples, subsets=subsets, behind=behind, seed=seed)
        )
    )
    if out is not None:
        print(f"wrote {out}")


@app.command()
def predict(
    law: Subject,
    data: AnyData,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv or .parquet file.")],
    model: OwnModel = None,
    device: Device = "cpu",
) -> None:
    """Apply a law or a network to data."""
    _opened(law, model, device).predict(data, out=out)
    print(f"wrote {out}")


@app.command()
def show(law: LawFile, format: Annotated[str, typer.Option(metavar="text|latex|python")] = "text") -> None:
    """Print a law."""
    print(graphlaw.load(law).show(format).rstrip())


@app.command()
def draw(
    tables: Annotated[list[Path], typer.Argument(help="Parquet files of the workflow, such as sr/fig7.parquet.")],
    out: Folder,
) -> None:
    """Render the workflow's figures and tables again, without training."""
    from graphlaw.figures.render import redraw

    print(*(f"wrote {file}" for file in redraw(tables, out)), sep="\n")


def _opened(path: Path, model: str | None, device: str) -> "graphlaw.Law | graphlaw.Network":
    from graphlaw.storage import holds_network

    if holds_network(path):
        return graphlaw.load_network(path, model, device)
    if model is not None:
        raise InputError(f"--model is for a folder that train wrote, and {path} is none")
    return graphlaw.load(path)


def _number(what: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{what} {text!r} is not a number") from None


def _pairs(option: str, entries: list[str] | None) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for name, _, value in (entry.partition("=") for entry in entries or []):
        if name.strip() in pairs:
            raise InputError(f"{option} names {name.strip()!r} twice")
        pairs[name.strip()] = value.strip()
    return pairs


def _reading(directed: bool, undirected: bool, connect: str | None, vector: list[str] | None) -> dict[str, Any]:
    if directed and undirected:
        raise InputError("give only one of --directed, --undirected and --connect")
    vectors = {name: [part.strip() for part in parts.split(",")] for name, parts in _pairs("--vector", vector).items()}
    return {"directed": directed if directed or undirected else None, "connect": connect, "vectors": vectors}


def main() -> None:
    logging.basicConfig(format="note: %(message)s")
    try:
        app()
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
