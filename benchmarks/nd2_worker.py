"""Runs nd2py's search in its own environment (Python 3.12), on arrays that peers.py wrote.

Its pretrained NDformer is not in the package, so this is its genetic programming or its unguided tree search.
"""

import json
import logging
import random
import signal
import sys
import time
import warnings
from contextlib import suppress
from pathlib import Path

import nd2py as nd
import numpy as np
from nd2py.search.gp.gp import GP
from nd2py.search.mcts.mcts import MCTS


def main() -> None:
    folder, seconds = Path(sys.argv[1]), int(sys.argv[2])
    warnings.simplefilter("ignore")
    logging.Logger.note = logging.Logger.info  # a level that nd2py writes at, but only its own set-up adds
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002 - nd2py draws from the global generator
    train, *others = (dict(np.load(folder / f"{name}.npz")) for name in ("train", "test", "wider"))

    def graph(part):
        return {"edge_list": (part["source"].tolist(), part["target"].tolist()), "num_nodes": part["y"].shape[1]}

    def columns(part):
        return {name.removeprefix("column_"): values for name, values in part.items() if name.startswith("column_")}

    variables = [nd.Variable(name, nettype="node") for name in columns(train)]
    # The operators of ND2's paper, with the sigmoid and the Hill function that four of the laws use.
    settings = {
        "binary": [nd.Add, nd.Sub, nd.Mul, nd.Div, nd.Regular],
        "unary": [nd.Sour, nd.Targ, nd.Aggr, nd.Sin, nd.Cos, nd.Exp, nd.Pow2, nd.Pow3, nd.Tanh, nd.Sigmoid, nd.Neg],
        "nettype": "node",
        "n_iter": 10**9,
        "random_state": 0,
        **graph(train),
    }
    search = {"gp": GP, "mcts": MCTS}[sys.argv[3]](variables, **settings)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.alarm(seconds)
    start = time.perf_counter()
    with suppress(KeyboardInterrupt):
        search.fit(columns(train), train["y"])
    signal.alarm(0)
    spent, formula = time.perf_counter() - start, search.eqtree
    guesses = [np.broadcast_to(formula.eval(columns(part), **graph(part)), part["y"].shape) for part in others]
    np.savez(folder / "guesses.npz", *guesses)
    (folder / "result.json").write_text(json.dumps({"seconds": spent, "formula": str(formula)}))


if __name__ == "__main__":
    main()
