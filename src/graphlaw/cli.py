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
    method: Annotated[str, typer.Option(metavar="NAME", help="auto, refine, flow, paper, symdl or fullgn.")] = "auto",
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
    starts: dict[str, float | None] = {}
    for name, start in _pairs("--param", param).items():
        try:
            starts[name] = float(start) if start else None
        except ValueError:
            raise InputError(f"--param {name}: the start {start!r} is not a number") from None
    print(
        graphlaw.fit(
            formula, data, target, starts, out=out, seed=seed, **_reading(directed, undirected, connect, vector)
        )
    )
    print(f"wrote {out / 'law.json'} and {out / 'report.html'}")


@app.command()
def predict(
    law: LawFile,
    data: Data,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv or .parquet file.")],
) -> None:
    """Apply a law to data."""
    graphlaw.load(law).predict(data, out=out)
    print(f"wrote {out}")


@app.command()
def show(law: LawFile, format: Annotated[str, typer.Option(metavar="text|latex|python")] = "text") -> None:
    """Print a law."""
    print(graphlaw.load(law).show(format).rstrip())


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
