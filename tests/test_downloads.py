import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from made_up import trajectories, write_tar

from graphlaw import InputError
from graphlaw.crowds.recordings import RUNS
from graphlaw.datasets.downloading import RETRIES, download, unpack
from graphlaw.datasets.sources import DOWNLOADS, Download, downloads_for

CONTENT = b"measurements" * 1000
CHECKSUM = f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"


@pytest.fixture
def server(monkeypatch):
    """It answers with its `faults` first, and then with its `files`."""
    state = SimpleNamespace(faults=[], files={"data.bin": CONTENT}, requests=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests += 1
            fault, content = state.faults and state.faults.pop(0), state.files.get(self.path[1:])
            if fault == "busy" or content is None:
                return self.send_error(503 if fault else 404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return self.wfile.write(content[:100] if fault == "cut" else content[::-1] if fault else content)

        def log_message(self, *arguments):
            pass

    monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        state.address = f"http://127.0.0.1:{http.server_port}"
        yield state
        http.shutdown()


def test_a_download_outlasts_a_busy_server_a_cut_and_a_wrong_file(server, tmp_path):
    server.faults = ["busy", "cut", "garbled"]
    download(tmp_path / "data.bin", source=Download(server.address, CHECKSUM))
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [CONTENT]


@pytest.mark.parametrize(("fault", "checksum"), [("busy", CHECKSUM), ("garbled", CHECKSUM), ("cut", None)])
def test_a_failed_download_leaves_nothing_and_names_the_address_and_the_setting(server, tmp_path, fault, checksum):
    server.faults = [fault] * 10
    with pytest.raises(InputError, match=f"(?s){server.address}/data.bin.*local_data"):
        download(tmp_path / "data.bin", source=Download(server.address, checksum))
    assert (server.requests, list(tmp_path.iterdir())) == (1 + RETRIES, [])


def test_members_are_found_in_any_folder_and_land_only_where_asked(tmp_path):
    write_tar(tmp_path / "first.tar.gz", {"../outside.txt": b"no", "deep/er/Run.TXT": b"yes"})
    unpack([tmp_path / "first.tar.gz"], tmp_path / "out" / "run.txt")
    assert [(file.name, file.read_bytes()) for file in tmp_path.rglob("*.txt")] == [("run.txt", b"yes")]
    with pytest.raises(InputError, match=r"other\.txt is not in first\.tar\.gz"):
        unpack([tmp_path / "first.tar.gz"], tmp_path / "other.txt")
    (tmp_path / "page.zip").write_text("<html>Please log in</html>")
    with pytest.raises(InputError, match=r"page\.zip is damaged"):
        unpack([tmp_path / "page.zip"], tmp_path / "other.txt")


def test_every_run_has_a_download():
    assert all(name in DOWNLOADS for run in RUNS for name in downloads_for(f"juelich/{run}.txt"))


def test_the_workflow_downloads_only_what_has_no_copy(server, snakemake, tmp_path):
    first, second, *others = (name for name, run in RUNS.items() if run.flow == "one_way" and name.startswith("uo"))
    (tmp_path / "data/juelich").mkdir(parents=True)
    for name in ("traj_UNI_CORR_500_01", *others):
        (tmp_path / f"data/juelich/{name}.txt").write_text(trajectories(name))
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name in (first, second):
            archive.writestr(f"folder/{name}.txt", trajectories(name))
    server.files[downloads_for(first)[0]] = stream.getvalue()
    target = "results/quick/sr/pedestrians/one_way/people.parquet"
    status, output = snakemake(target, "--config", f"mirror={server.address}")
    assert (status, server.requests) == (0, 1), output
    assert (tmp_path / target).exists()
