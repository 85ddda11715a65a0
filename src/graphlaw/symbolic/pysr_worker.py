"""Runs inside the PySR environment, which has no graphlaw. Reads problems as lines of JSON, and answers each."""

import json
import os


def main() -> None:
    # Julia watches the standard input for a key press, and prints. It gets other streams than the conversation.
    questions, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    for stream in (questions, answers):
        os.set_blocking(stream.fileno(), True)  # Julia has unset it, and a late question would read as the end
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    import numpy as np
    from pysr import PySRRegressor

    for line in questions:
        problem = json.loads(line)
        regressor = PySRRegressor(
            binary_operators=["+", "-", "*", "/"],
            unary_operators=problem["functions"],
            niterations=problem["iterations"],
            maxsize=25,
            # Only a serial search repeats itself.
            deterministic=True,
            procs=0,
            multithreading=False,
            random_state=problem["seed"],
            update=False,
            progress=False,
            verbosity=0,
            temp_equation_file=True,
        ).fit(np.array(problem["inputs"]), np.array(problem["output"]))
        print(json.dumps(list(regressor.equations_["equation"])), file=answers, flush=True)


if __name__ == "__main__":
    main()
