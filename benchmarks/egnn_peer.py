"""egnn-pytorch as the ISGR paper's code sets it up, at graphlaw's depth, width and k."""

import torch
from egnn_pytorch import EGNN_Network
from torch import nn

from graphlaw.rewiring.layers import DEPTH, WIDTH
from graphlaw.rewiring.variants import FIRST_K


class Peer(nn.Module):
    """Like graphlaw's EGNN, it moves coordinates only for a vector output, which saves it time."""

    def __init__(self, features, vector_output, fourier_features=0):
        super().__init__()
        self.vector_output = vector_output
        self.embed = nn.Linear(features, WIDTH)
        self.network = EGNN_Network(
            dim=WIDTH,
            depth=DEPTH,
            norm_coors=True,
            coor_weights_clamp_value=2.0,
            update_coors=vector_output,
            fourier_features=fourier_features,
            norm_coors_scale_init=1.0,
        )
        self.head = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.SiLU(), nn.Linear(WIDTH, 1))

    def forward(self, features, positions, mask):
        for _, layer in self.network.layers:
            # It counts a node among its own neighbours; 0 means all.
            layer.num_nearest_neighbors = FIRST_K + 1 if mask.shape[1] > FIRST_K + 1 else 0
        hidden, moved = self.network(self.embed(features), positions, mask=mask)
        if self.vector_output:
            return (moved - positions)[mask]
        return (self.head(hidden) * mask[:, :, None]).sum(1) / 4


def padded(batch):
    return batch.padded(batch.features), batch.padded(batch.positions), batch.mask


def give_peer_its_best():
    """Denormal numbers from its tiny initial weights, and page faults from a fresh heap, would halve its speed."""
    torch.set_flush_denormal(True)
    torch.ones(8_000_000)
