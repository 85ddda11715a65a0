"""EGNN (Satorras et al. 2021) on DGL's message passing."""

import torch
from torch import Tensor, nn
from torch.nn.functional import silu

from graphlaw.rewiring.batch import Batch
from graphlaw.rewiring.dgl_backend import ops
from graphlaw.rewiring.layers import DEPTH, WIDTH, PairInputs, Readout, VectorReadout, normed
from graphlaw.rewiring.spec import Spec

STRIDE = 0.2  # how far coordinates move for each unit of output, so that the nodes keep their arrangement


class EGNN(nn.Module):
    """A vector output is the coordinates' displacement. For scalars they stay put, as in the authors' QM9 model."""

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self.equivariant = spec.equivariant
        self.embed, self.pair_inputs = nn.Linear(spec.features, WIDTH), PairInputs(spec)
        size = self.pair_inputs.size
        self.messages = nn.ModuleList(Messages(size, spec.equivariant and depth > 0) for depth in range(DEPTH))
        # A vector output does not read the last layer's node update.
        self.updates = nn.ModuleList(Update() for _ in range(DEPTH - spec.equivariant))
        self.pushes = nn.ModuleList(nn.Linear(WIDTH, 1) for _ in range(DEPTH * spec.equivariant))
        self.drag = nn.Linear(WIDTH, spec.vectors) if spec.equivariant and spec.vectors else None
        self.readout = VectorReadout(spec) if spec.equivariant else Readout(spec)

    def forward(self, batch: Batch) -> Tensor:
        hidden, inputs, moved = self.embed(batch.features), self.pair_inputs(batch), None
        for depth, messages in enumerate(self.messages):
            if depth == DEPTH - 1 and batch.last is not None:
                batch, inputs = batch.last, self.pair_inputs(batch.last)
            state = normed(hidden)
            message = messages(batch, state, inputs, moved)
            if self.equivariant:
                step = ops.copy_e_sum(batch.graph, batch.directions * self.pushes[depth](message))  # Eq. 4
                moved = step if moved is None else moved + step
            if depth < len(self.updates):
                hidden = hidden + self.updates[depth](state, ops.copy_e_sum(batch.graph, message))
        if self.drag is not None:  # along the senders' own vectors, as friction or alignment is
            moved = moved + ops.u_mul_e_sum(batch.graph, batch.vectors, self.drag(message)[:, :, None]).sum(1)
        return self.readout(batch, hidden, moved) if self.equivariant else self.readout(batch, hidden)


class Messages(nn.Module):
    """Eq. 3 as a gated layer. Node states are projected before they are copied onto the many more edges."""

    def __init__(self, inputs: int, moving: bool) -> None:
        super().__init__()
        self.sender, self.receiver = (nn.Linear(WIDTH, WIDTH, bias=False) for _ in range(2))
        self.pair, self.gate = (nn.Linear(inputs, WIDTH, bias=False) for _ in range(2))
        self.stretch = nn.Linear(1, WIDTH, bias=False) if moving else None

    def forward(self, batch: Batch, state: Tensor, inputs: Tensor, moved: Tensor | None) -> Tensor:
        ends = ops.u_add_v(batch.graph, self.sender(state), self.receiver(state))
        total = ends.addmm_(inputs, self.pair.weight.T)
        if self.stretch is not None:
            offsets = torch.add(batch.offsets, ops.u_sub_v(batch.graph, moved, moved), alpha=STRIDE)
            longer = torch.linalg.vector_norm(offsets, dim=1, keepdim=True) - batch.lengths
            total = total.addmm_(longer, self.stretch.weight.T, alpha=1 / STRIDE)
        gate = self.gate(inputs)
        # Edge values are the large arrays, so they are written over unless a gradient needs them.
        message = silu(total) * gate if torch.is_grad_enabled() else silu(total, inplace=True).mul_(gate)
        return message if batch.weight is None else message * batch.weight[:, None]


class Update(nn.Module):
    """Eq. 6."""

    def __init__(self) -> None:
        super().__init__()
        self.own, self.heard = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH, bias=False)
        self.output = nn.Linear(WIDTH, WIDTH)

    def forward(self, state: Tensor, heard: Tensor) -> Tensor:
        return self.output(silu(self.own(state) + self.heard(heard)))
