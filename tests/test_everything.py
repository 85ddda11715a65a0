"""All results at a tiny size on made-up data, in a copy of the checkout that the tests may edit."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
import pytest
from made_up import TINY, write_data

from graphlaw.results.catalogue import PAPERS, RESULTS

pytestmark = pytest.mark.everything
REPOSITORY = Path(__file__).parents[1]
TIMINGS = "seconds|measuring"


class Checkout:
    def __init__(self, folder):
        self.folder, self.results = folder, folder / "results" / "tiny"
        for name in ("src", "workflow", "profiles"):
            shutil.copytree(REPOSITORY / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        for name in ("Snakefile", "config.yaml", ".gitignore"):
            shutil.copy(REPOSITORY / name, folder)
        (folder / "tiny.json").write_text(json.dumps({"preset": "tiny", "presets": {"tiny": TINY}}))
        write_data(folder / "data")

    def start(self, *arguments):
        command = [sys.executable, "-m", "snakemake", *arguments, "--configfile", "tiny.json", "--cores", "2"]
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        variables = os.environ | {"PYTHONPATH": str(self.folder / "src"), "PATH": path}
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=variables, start_new_session=True, **streams)

    def run(self, *arguments):
        process = self.start(*arguments)
        output = process.communicate()[0]
        assert process.returncode == 0, output[-6000:]
        return output

    def planned(self, *arguments):
        """The first output of each job that a run would start."""
        return re.findall(r"output: results/tiny/([^\s,]+)", self.run("everything", "--dry-run", *arguments))

    @contextmanager
    def edited(self, module):
        file = self.folder / "src" / "graphlaw" / module
        text = file.read_text()
        file.write_text(text + "# edited\n")
        yield
        file.write_text(text)


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    checkout = Checkout(tmp_path_factory.mktemp("local"))
    checkout.run("everything")
    return checkout


def assert_same(names, one, other):
    for name in names:
        first, second = (pd.read_parquet(own.results / f"{RESULTS[name].stem}.parquet") for own in (one, other))
        if name == "claims":
            first, second = (table[table["results"] != "sr_table2"] for table in (first, second))
        timings = list(first.filter(regex=TIMINGS))
        pd.testing.assert_frame_equal(first.drop(columns=timings), second.drop(columns=timings), check_exact=True)


def test_every_result_is_there_and_says_its_scale(local):
    for result in PAPERS.values():
        assert len(pd.read_parquet(local.results / f"{result.stem}.parquet"))
        for suffix in result.renderings:
            file = local.results / f"{result.stem}{suffix}"
            assert "REDUCED SCALE" in file.read_text() if result.is_table else file.stat().st_size > 5000
    claims = pd.read_parquet(local.results / "claims.parquet")
    assert set(claims["verdict"]) == {"holds", "does not hold", "not tested at this scale"}
    assert set(claims[claims["claim"].str.contains("ImageNet|QM8")]["ours"]) == {"not run"}


def test_a_second_run_does_nothing(local):
    assert "Nothing to be done" in local.run("everything")


def test_editing_a_plot_reruns_only_that_plot(local):
    with local.edited("figures/sr_fig6.py"):
        assert local.planned() == ["sr/fig6.png"]


def test_editing_the_search_reruns_what_depends_on_it(local):
    with local.edited("flow/search.py"):
        planned = local.planned()
    assert {"sr/runs/circuit/seed0/paper/lambda0.1/trace.parquet", "sr/table5.md", "claims.parquet"} <= set(planned)
    assert not [file for file in planned if file.startswith(("isgr", "sr/data"))]


def test_a_new_seed_runs_only_that_seed(local):
    seeds = Counter(re.findall(r"seed\d", " ".join(local.planned("--config", "seeds=[0,1]"))))
    assert set(seeds) == {"seed1"}
    assert seeds["seed1"] > 30


def test_the_report_has_every_caption(local):
    local.run("everything", "--report", "report.html")
    report = (local.folder / "report.html").read_text()
    assert [name for name in [*PAPERS, "claims"] if f'"{name}"' not in report] == []
    assert "The four steps of the search" in report


def test_publishing_records_the_commit_and_judges_what_is_published(local):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Test"]):
        subprocess.run([*git, *arguments], cwd=local.folder, check=True, capture_output=True)
    local.run("publish_sr")
    published = local.folder / "results" / "published"
    record = json.loads((published / "sr/fig7.json").read_text())
    assert re.fullmatch("[0-9a-f]{40}", record["commit"])
    assert record["configuration"]["pairs"] == TINY["pairs"]
    assert not list(published.glob("sr/fig8*"))
    claims = pd.read_parquet(published / "claims.parquet")
    assert set(claims[claims["paper"] == "isgr"]["ours"]) == {"not run"}
    assert "holds" in set(claims["verdict"])
    (published / "sr/fig7.json").write_text(json.dumps({"configuration": {"preset": "paper"}}))
    assert "is of the preset paper" in local.start("publish_sr_fig7").communicate()[0]


def test_a_killed_run_ends_the_same(local, tmp_path):
    killed, names = Checkout(tmp_path), ["sr_table5", "isgr_fig6", "isgr_fig2"]
    for finished in (1, 2, 1):
        process = killed.start(*names)
        # The other core is then in the middle of its job.
        for line in process.stdout:
            if not (finished := finished - line.startswith("Finished job")):
                break
        with suppress(subprocess.TimeoutExpired):
            process.wait(1.5)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        assert process.returncode == -signal.SIGKILL
        killed.run("--unlock")
    killed.run(*names)
    assert_same(names, local, killed)


def test_the_paper_preset_plans_without_a_network(local):
    output = local.run("everything", "--dry-run", "--quiet", "rules", "--config", "preset=paper", "local_data=none")
    assert re.search(r"^download +11$", output, re.MULTILINE)


@pytest.mark.skipif("GRAPHLAW_TEST_SLURM" not in os.environ, reason="needs the cluster of .ci/with-slurm")
def test_slurm_gives_the_local_results(local, tmp_path):
    cluster = Checkout(tmp_path)
    options = ["--profile", "workflow/profiles/slurm", "--slurm-no-account", "--slurm-status-command", "squeue"]
    options += ["--slurm-init-seconds-before-status-checks", "3", "--seconds-between-status-checks", "2"]
    assert cluster.run("everything", *options, "--retries", "0").count("submitted with SLURM jobid") > 40
    assert_same([*PAPERS, "claims"], local, cluster)
