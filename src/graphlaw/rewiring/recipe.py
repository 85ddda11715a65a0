"""How a network is trained."""

from dataclasses import dataclass, replace

from graphlaw.errors import InputError

NODE_EPOCHS = 8_000_000  # the default budget, which takes a few minutes on one core
FEWEST_EPOCHS, MOST_EPOCHS = 5, 200
MEASUREMENTS = 6  # of ISGR in a run, unless the recipe says how often


@dataclass(frozen=True)
class Recipe:
    """Budgets count epochs, so that a seed fixes the result. The loss is the mean absolute error."""

    printed: bool  # Adam, slowed on a plateau; else SOAP with weight decay, slowed linearly to zero
    learning_rate: float
    batch: int
    dropout: float  # Molformer's
    epochs: int = 0
    interval: int = 0  # ISGR's Δe
    patience: int = 30  # epochs without a better validation error

    def sized(self, nodes: int) -> "Recipe":
        """With the epochs and the interval that suit training data of so many nodes, where they are open."""
        epochs = self.epochs or min(max(round(NODE_EPOCHS / nodes), FEWEST_EPOCHS), MOST_EPOCHS)
        # While the rate is still high, a pause in the validation error says little.
        patience = self.patience if self.printed else max(self.patience, epochs // 2)
        return replace(
            self, epochs=epochs, interval=self.interval or max(1, round(epochs / MEASUREMENTS)), patience=patience
        )


RECIPES = {
    "fast": Recipe(printed=False, learning_rate=0.01, batch=32, dropout=0.0),
    "paper": Recipe(printed=True, learning_rate=1e-4, batch=512, dropout=0.1, epochs=1200, interval=10),
}


def recipe_named(name: str, epochs: int | None = None) -> Recipe:
    if name not in RECIPES:
        raise InputError(f"unknown recipe {name!r}: choose from {', '.join(RECIPES)}")
    if epochs is not None and not (isinstance(epochs, int) and epochs >= 1):
        raise InputError("epochs must be a whole number of at least 1")
    return replace(RECIPES[name], epochs=epochs or RECIPES[name].epochs)
