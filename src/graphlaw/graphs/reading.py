"""How a data set is read: its target, its variables and where its edges come from."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from graphlaw.errors import InputError
from graphlaw.graphs.batch import Column, Graphs, Level, Schema
from graphlaw.graphs.connect import Rule
from graphlaw.graphs.tables import Table

LEVELS = {"nodes": Level.NODE, "edges": Level.EDGE, "graphs": Level.GRAPH, "static": Level.NODE}
FIRST_AXIS = ("_x", " x", ".x")
DIRECTIONS = ("directed", "undirected")
HOW_TO_GIVE_POSITIONS = "beside the target, add the columns pos_x and pos_y (in 1-D, pos), or use --vector pos=x,y"

log = logging.getLogger("graphlaw")


@dataclass(frozen=True)
class Reading:
    """Everything needed to read other tables the same way. A law stores it."""

    target: str
    target_column: Column
    variables: Schema
    edges: str | None  # a direction, a rule such as "knn:4", or None while the direction is open
    position: str | None = None  # the variable that the rule measures distances in

    @property
    def target_names(self) -> tuple[str, ...]:
        return self.target_column.components or (self.target,)

    def keeping(self, names: set[str]) -> "Reading":
        """The same reading without the variables that neither `names` nor the edges need."""
        needed = {
            name: column
            for name, column in self.variables.items()
            if name == self.position or names & {name, *column.components}
        }
        return replace(self, variables=needed)

    def for_law(self, names: set[str], sample: Graphs) -> "Reading":
        """What a law over `names` stores. If every edge came with its reverse, the direction stays open."""
        left_out = {same_name(third, list(self.variables)) for third in self.keeping(names)._third_components()}
        kept = self.keeping(names | {name for name in left_out if name})
        return replace(kept, edges=self.edges or (None if sample.reverse is not None else "directed"))

    def check_dimensions(self, tables: Mapping[str, Table]) -> None:
        """Refuse 3-D data for a law of 2-D vectors, which would pass over the third component."""
        columns = [str(name) for table in tables.values() for name in table.cells]
        for third in self._third_components():
            if (found := same_name(third, columns)) and not same_name(third, list(self.variables)):
                raise InputError(f"this result comes from 2-D vectors, but the data has {found!r}")

    def _third_components(self) -> list[str]:
        planar = [column.components[0] for column in self.variables.values() if column.dim == 2]
        return [first[:-1] + "z" for first in planar if first[-2:].lower() in FIRST_AXIS]


def understand(
    tables: Mapping[str, Table],
    target: str,
    directed: bool | None = None,
    connect: str | None = None,
    vectors: Mapping[str, Sequence[str]] | None = None,
) -> Reading:
    """Work out the variables of `tables`, and set the target apart."""
    if directed not in (None, True, False) or not isinstance(target, str) or not isinstance(connect, str | None):
        raise InputError("target and connect are text, and directed is True, False or None")
    if connect is not None and directed is not None:
        raise InputError("give only one of --directed, --undirected and --connect")
    if connect is not None and "edges" in tables:
        log.warning("the edges table is not used, because --connect makes the edges")
        tables = {name: table for name, table in tables.items() if name != "edges"}
    if connect is None and "edges" not in tables:
        raise InputError("the table 'edges' is missing: add it, or make edges with --connect full, knn:K or radius:R")
    schema = _group_vectors(_scalars(tables), vectors or {})
    target, target_column = _take_target(target.strip(), schema, tables)
    if not schema:
        raise InputError(f"there is no numeric column to explain {target!r} with")
    if connect is None:
        return Reading(target, target_column, schema, None if directed is None else DIRECTIONS[not directed])
    position = None if Rule.parse(connect).kind == "full" else _position(schema)
    return Reading(target, target_column, schema, connect, position)


def same_name(name: str, among: Sequence[str]) -> str | None:
    """`name` itself, or else the one entry that differs from it in letter case only."""
    alike = [other for other in among if other.lower() == name.lower()]
    return name if name in among else alike[0] if len(alike) == 1 else None


def _scalars(tables: Mapping[str, Table]) -> dict[str, Column]:
    home: dict[str, str] = {}
    for table in tables.values():
        for name in table.cells:
            if not table.is_numeric(str(name)):
                log.warning("%s: the column %r holds no numbers and is left out", table.name, name)
            elif home.setdefault(str(name), table.name) != table.name:
                raise InputError(f"the column {name!r} is in both {home[str(name)]} and {table.name}: rename one")
    return {name: Column(LEVELS[table]) for name, table in home.items()}


def _group_vectors(scalars: dict[str, Column], declared: Mapping[str, Sequence[str]]) -> dict[str, Column]:
    vectors = {
        name: tuple(same_name(part, list(scalars)) or part for part in parts) for name, parts in declared.items()
    }
    free = [name for name in scalars if not any(name in parts for parts in vectors.values())]
    for first in free:
        if len(first) > 2 and first[-2:].lower() in FIRST_AXIS:
            y, z = (same_name(first[:-1] + axis, free) for axis in "yz")
            if y and first[:-2] not in vectors:
                vectors[first[:-2]] = (first, y, z) if z else (first, y)
    schema = dict(scalars)
    for name, parts in vectors.items():
        if len(parts) not in (2, 3):
            raise InputError(f"the vector {name!r} needs 2 or 3 components, not {len(parts)}")
        for part in parts:
            if schema.pop(part, None) is None:
                cause = "is used twice" if part in scalars else "is missing"
                raise InputError(f"the column {part!r} of the vector {name!r} {cause}")
        if len({scalars[part].level for part in parts}) > 1:
            raise InputError(f"the components of the vector {name!r} are in different tables")
        if name in scalars:
            raise InputError(f"{name!r} is both a column and the vector of {', '.join(parts)}: rename one")
        schema[name] = Column(scalars[parts[0]].level, parts)
    return dict(sorted(schema.items()))


def _take_target(wanted: str, schema: dict[str, Column], tables: Mapping[str, Table]) -> tuple[str, Column]:
    """Remove the target from `schema`. Where it is one component of a vector, the whole vector goes."""
    vector_of = {part: name for name, column in schema.items() for part in column.components}
    name = same_name(wanted, [*schema, *vector_of])
    if name is None:
        if any(wanted in table.cells for table in tables.values()):
            raise InputError(f"the target column {wanted!r} holds no numbers")
        raise InputError(
            f"the target column {wanted!r} is missing; the numeric ones are {', '.join(map(repr, schema))}"
        )
    if name in schema:
        return name, schema.pop(name)
    log.warning("the other components of %r are left out, because the target is one of them", vector_of[name])
    return name, Column(schema.pop(vector_of[name]).level)


def position_in(schema: Schema) -> str | None:
    """The node variable `pos`, or else the nodes' only vector."""
    of_nodes = [name for name, column in schema.items() if column.level == Level.NODE]
    vectors = [name for name in of_nodes if schema[name].components]
    return same_name("pos", of_nodes) or (vectors[0] if len(vectors) == 1 else None)


def _position(schema: Schema) -> str:
    if (position := position_in(schema)) is None:
        raise InputError(f"edges by distance need positions: {HOW_TO_GIVE_POSITIONS}; or give an edges table")
    return position
