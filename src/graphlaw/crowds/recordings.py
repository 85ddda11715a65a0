"""The Jülich runs of the experiment, and which are held out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Run:
    flow: str
    width: float  # m
    is_test: bool
    unit: str = "cm"
    fps: float = 16
    along_y: bool = True


RUNS = {
    "traj_UNI_CORR_500_01": Run("one_way", 5.0, False, "m", 25, along_y=False),
    "uo-145-240-240": Run("one_way", 2.4, False),
    "uo-240-240-160": Run("one_way", 2.4, False),
    "uo-240-300-300": Run("one_way", 3.0, False),
    "uo-070-180-180": Run("one_way", 1.8, True),
    "uo-180-180-120": Run("one_way", 1.8, True),
    "uo-180-300-300": Run("one_way", 3.0, True),
    "bi_corr_400_b_03": Run("two_way", 4.0, False, fps=25, along_y=False),
    "boa-300-frei": Run("two_way", 3.0, False),
    "bot-300-100-100": Run("two_way", 3.0, False),
    "bot-360-090-090": Run("two_way", 3.6, False),
    "bo-360-090-090": Run("two_way", 3.6, True),
    "bot-300-075-075": Run("two_way", 3.0, True),
    "bot-360-120-120": Run("two_way", 3.6, True),
}
FLOWS = ("one_way", "two_way")
