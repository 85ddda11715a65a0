"""The workflow's results by target name: what each shows, and the module of `figures` that renders it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    name: str
    caption: str
    renderer: str
    is_table: bool = False
    published: bool = True

    @property
    def stem(self) -> str:
        """Its path in a preset's folder, less the suffix."""
        return self.name.replace("_", "/", 1)

    @property
    def renderings(self) -> tuple[str, ...]:
        """The first is the one that is published."""
        return (".md", ".tex", ".html") if self.is_table else (".png", ".pdf")


def _named(*results: Result) -> dict[str, Result]:
    return {result.name: result for result in results}


PAPERS = _named(
    Result("sr_table2", "Processor time of each stage, beside the paper's.", "sr_table2", True),
    Result("sr_table3", "The five simulated data sets.", "sr_table3", True),
    Result("sr_table4", "Which method applies to which system, and how often it is exact.", "sr_table4", True),
    Result("sr_table5", "How often the flow and the formula are right, at five λ.", "sr_table5", True),
    Result("sr_fig2", "Three mechanisms and their message-passing flows.", "sr_fig2"),
    Result("sr_fig4", "The formula that each method finds, with its test R² beside the paper's.", "sr_fig4"),
    Result("sr_fig5", "The flow that the search ends in most often.", "sr_fig5"),
    Result("sr_fig6", "The four steps of the search on the circuit.", "sr_fig6"),
    Result("sr_fig7", "Pedestrian formulas against the social force model, on held-out runs.", "sr_fig7"),
    # It is an excerpt of the recordings, which the repository does not carry.
    Result("sr_fig8", "A moment of each pedestrian flow.", "sr_fig8", published=False),
    Result("sr_fig9", "The fixed flows of SymDL and FullGN.", "sr_fig9"),
    Result("sr_fig10", "The best score over time, of pruning and of a random search.", "sr_fig10"),
    Result("sr_fig11", "Learning curves of the true flow, and of flows with one input more or less.", "sr_curves"),
    Result("sr_fig12", "Learning curves by the size of the message.", "sr_curves"),
    Result("sr_fig13", "Learning curves with the true aggregator, and with a learned one.", "sr_curves"),
    Result("isgr_table1", "Rewirings and controls on node-level tasks, beside the paper's.", "isgr_tables", True),
    Result("isgr_table2", "Rewirings and controls on graph-level tasks, beside the paper's.", "isgr_tables", True),
    Result("isgr_table3", "The settings of DIGL that validation data chooses.", "isgr_settings", True),
    Result("isgr_table4", "The settings of SDRF that validation data chooses.", "isgr_settings", True),
    Result("isgr_fig1", "The strengths F(m) that Deng et al. expect, from order 3.", "isgr_expected"),
    Result("isgr_fig2", "Interaction strengths of a ResNet in the course of training.", "isgr_images"),
    Result("isgr_fig3", "Interaction strengths of an MLP-Mixer in the course of training.", "isgr_images"),
    Result("isgr_fig5", "Interaction strengths of graph networks, before and after training.", "isgr_fig5"),
    Result("isgr_fig6", "The order that ISGR finds rising most, and the k that it sets.", "isgr_fig6"),
    Result("isgr_fig7", "Interaction strengths in the course of training with ISGR.", "isgr_fig7"),
    Result("isgr_fig8", "F(m) from order 2, where the empty set is an input.", "isgr_expected"),
    Result("isgr_fig9", "Phenol as a kNN graph and as a complete one.", "isgr_fig9"),
    Result("isgr_fig10", "Interaction strengths on QM7, before and after training.", "isgr_fig5"),
    Result("isgr_normality", "Whether the gradients of Δf are normally distributed (C.3).", "isgr_normality", True),
)
RESULTS = PAPERS | _named(
    Result("claims", "Each quantitative claim of both papers, with our figure and a verdict.", "claims", True),
    Result("sr_benchmark", "Recovery of network dynamics, n-body forces and random laws.", "sr_benchmark"),
    Result("isgr_nbody", "ISGR and its controls on ten bodies joined by springs, for one seed.", "isgr_tables", True),
)
