"""The SR paper's pedestrian experiment, by the protocol in docs/pedestrians.md."""
