"""The network that a flow describes (Eq. 1): one small function for each layer, joined by aggregators."""

from collections.abc import Callable
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn.functional import silu

from graphlaw.flow.batches import Batch, Scaling
from graphlaw.flow.skeleton import Flow, Layer, is_raw, level_of
from graphlaw.formula.readings import distinct_aggregators
from graphlaw.graphs.batch import Level

WIDTH = 16
LOGIT_PACE = 3.0  # the mix must settle on one aggregator within a short training


class PlainFunction(nn.Module):
    """A.6: four linear layers with ReLU between them."""

    def __init__(self, raw: int, carried: dict[str, int], layer: Layer) -> None:
        super().__init__()
        stack: list[nn.Module] = []
        for fan_in in (max(raw + sum(carried.values()), 1), WIDTH, WIDTH):
            stack += [nn.Linear(fan_in, WIDTH), nn.ReLU()]
        self.stack = nn.Sequential(*stack, nn.Linear(WIDTH, layer.size))

    def forward(self, raw: list[Tensor], carried: dict[str, Tensor], rows: int) -> Tensor:
        return self.stack(_join([*raw, *carried.values()], rows))


class GatedFunction(nn.Module):
    """A sum of terms a·exp(b): one whose `a` is free, and for each incoming layer one that is linear in it.

    Given logs as inputs, a linear `b` is a power law, which ReLU layers fit slowly and coarsely.
    """

    def __init__(self, raw: int, carried: dict[str, int], layer: Layer) -> None:
        super().__init__()
        self.size = layer.size
        self.shaping = [source for source in carried if not (layer.linear and source in layer.summed_layers)]
        fan_in = max(raw + sum(carried[source] for source in self.shaping), 1)
        self.first, self.second = nn.Linear(fan_in, WIDTH), nn.Linear(WIDTH, WIDTH)
        outputs = layer.size * (2 + len(carried))
        self.last, self.direct = nn.Linear(WIDTH, outputs), nn.Linear(fan_in, outputs, bias=False)
        self.passing = nn.ModuleDict(
            {source: nn.Linear(size, layer.size, bias=False) for source, size in carried.items()}
        )
        with torch.no_grad():
            self.last.weight[layer.size :] *= 0.1
            self.direct.weight *= 0.1

    def forward(self, raw: list[Tensor], carried: dict[str, Tensor], rows: int) -> Tensor:
        # asinh tames the heavy tails of messages.
        inputs = _join([*raw, *(carried[source].asinh() for source in self.shaping)], rows)
        hidden = silu(self.second(silu(self.first(inputs))))
        heads = torch.addmm(self.last(hidden), inputs, self.direct.weight.T)
        free, exponents = heads[:, : self.size], heads[:, self.size :]
        gates = exponents.clamp(-15, 15).exp()
        if not carried:
            return free * gates
        terms = torch.cat([free, *(self.passing[source](values) for source, values in carried.items())], dim=1)
        return (terms * gates).view(rows, 1 + len(carried), self.size).sum(dim=1)


class Network(nn.Module):
    def __init__(self, flow: Flow, scaling: Scaling) -> None:
        super().__init__()
        self.flow, self.scaling = flow, scaling
        self.choices = {
            (layer.name, source): self._choices(layer, source) for layer in flow.layers for source in layer.aggregated
        }
        # Logits are held as matrices, so that one optimizer serves every parameter.
        self.logits = nn.ModuleDict(
            {"_".join(key): nn.Linear(1, len(ops), bias=False) for key, ops in self.choices.items() if len(ops) > 1}
        )
        for logits in self.logits.parameters():
            nn.init.zeros_(logits)
        function = GatedFunction if scaling.enriched else PlainFunction
        self.functions = nn.ModuleDict({layer.name: function(*self._fan_in(layer), layer) for layer in flow.layers})

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        """The output of every layer."""
        outputs: dict[str, Tensor] = {}
        for layer in self.flow.layers:
            outputs[layer.name] = self.apply_layer(layer, batch, outputs)
        return outputs

    def apply_layer(self, layer: Layer, batch: Batch, outputs: dict[str, Tensor]) -> Tensor:
        raw = [self._raw(layer, source, batch) for source in layer.inputs if is_raw(source)]
        carried = {
            source: self._carry(layer, source, batch, outputs[source]) for source in layer.inputs if not is_raw(source)
        }
        return self.functions[layer.name](raw, carried, batch.graphs.rows(layer.level))

    def guess(self, batch: Batch) -> Tensor:
        """The scaled target at the scored rows."""
        output = self(batch)[self.flow.output.name]
        return output if batch.scored is None else output[batch.scored]

    def settled_flow(self) -> Flow:
        """The flow with each mix replaced by its heaviest aggregator (B.3)."""

        def heaviest(name: str, source: str) -> str:
            ops = self.choices[name, source]
            return ops[int(self._weights(name, source).argmax())] if len(ops) > 1 else ops[0]

        return Flow(
            tuple(
                replace(layer, aggregators=tuple((source, heaviest(layer.name, source)) for source in layer.aggregated))
                for layer in self.flow.layers
            )
        )

    def _choices(self, layer: Layer, source: str) -> tuple[str, ...]:
        fixed = dict(layer.aggregators).get(source)
        return (fixed,) if fixed else distinct_aggregators(self.scaling.sample, level_of(source), layer.level)

    def _fan_in(self, layer: Layer) -> tuple[int, dict[str, int]]:
        raw, carried = 0, {}
        for source in layer.inputs:
            if is_raw(source):
                raw += len(self.scaling.inputs((layer.level, source, "sum" if source in layer.aggregated else "")))
            else:
                carried[source] = self.flow[source].size * (2 if _on_both_ends(layer, source) else 1)
        return raw, carried

    def _weights(self, name: str, source: str) -> Tensor:
        return torch.softmax(LOGIT_PACE * self.logits.get_parameter(f"{name}_{source}.weight").view(-1), dim=0)

    def _mix(self, layer: Layer, source: str, aggregated: Callable[[str], Tensor]) -> Tensor:
        ops = self.choices[layer.name, source]
        if len(ops) == 1:
            return aggregated(ops[0])
        return (torch.stack([aggregated(op) for op in ops]) * self._weights(layer.name, source).view(-1, 1, 1)).sum(
            dim=0
        )

    def _raw(self, layer: Layer, source: str, batch: Batch) -> Tensor:
        if level_of(source) <= layer.level:
            return batch.raw((layer.level, source, ""))
        return self._mix(layer, source, lambda op: batch.raw((layer.level, source, op)))

    def _carry(self, layer: Layer, source: str, batch: Batch, values: Tensor) -> Tensor:
        """Another layer's output, brought to this layer's rows."""
        level = level_of(source)
        if level == layer.level:
            return values
        if level < layer.level:
            spread = values.index_select(0, batch.owner[layer.level, level])
            return (
                torch.cat([spread, values.index_select(0, batch.sender)], dim=1)
                if _on_both_ends(layer, source)
                else spread
            )
        levels = (level, layer.level)
        owner = batch.owner[levels][:, None].expand_as(values)
        empty = values.new_zeros(batch.graphs.rows(layer.level), values.shape[1])
        total = empty.scatter_add(0, owner, values)

        def aggregated(op: str) -> Tensor:
            if op == "max":
                return empty.scatter_reduce(0, owner, values, "amax", include_self=False)
            # A sum is scaled to the size of a mean, so that the mix starts out fair.
            return total / (batch.count[levels] if op == "mean" else self.scaling.mean_count[levels])

        return self._mix(layer, source, aggregated)


def _on_both_ends(layer: Layer, source: str) -> bool:
    return layer.level == Level.EDGE and level_of(source) == Level.NODE


def _join(parts: list[Tensor], rows: int) -> Tensor:
    return parts[0] if len(parts) == 1 else torch.cat(parts, dim=1) if parts else torch.zeros(rows, 1)
