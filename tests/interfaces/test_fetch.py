"""The real download code, against a server on this machine."""

import hashlib
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest
import srsly
from support import ROOT, data_file

from hardsplit.engine.study_file import read_study_file

CONTENT = b"Tavi B-PER\n"
MD5 = hashlib.md5(CONTENT).hexdigest()
FILE = Path("assets/toy/toy.conll")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = {"/good": CONTENT, "/corrupt": CONTENT.lower(), "/dropped": CONTENT[:4]}.get(
            self.path
        )
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", len(CONTENT) if body else 0)
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@pytest.fixture
def fetch(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HARDSPLIT_DATA", raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    Path("toy.cfg").write_text(f'[datasets.toy]\nfiles = ["{FILE}"]')
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def fetch(route, code=0, **check):
            url = f"http://127.0.0.1:{server.server_port}/{route}"
            asset = {"dest": str(FILE), "url": url, **(check or {"checksum": MD5})}
            srsly.write_yaml("project.yml", {"assets": [asset, {"dest": "unused", "url": url}]})
            return cli("study", "fetch", "toy.cfg", code=code)

        yield fetch
        server.shutdown()


def test_a_good_file_is_downloaded_once(fetch):
    fetch("good")
    assert FILE.read_bytes() == CONTENT
    assert "already there" in fetch("missing").out
    assert not Path("unused").exists()


@pytest.mark.parametrize(
    ("route", "cause"), [("missing", "HTTP 404"), ("corrupt", "checksum"), ("dropped", "failed")]
)
def test_a_bad_download_fails_and_leaves_nothing(fetch, route, cause):
    message = fetch(route, code=2).err
    assert cause in message
    assert "HARDSPLIT_DATA" in message
    assert not list(FILE.parent.iterdir())


def test_a_wrong_file_is_set_aside_and_replaced(fetch):
    FILE.parent.mkdir(parents=True)
    FILE.write_bytes(b"edited")
    fetch("good")
    assert sorted(path.read_bytes() for path in FILE.parent.iterdir()) == [CONTENT, b"edited"]


def test_a_git_blob_id_verifies_too(fetch):
    blob = (
        subprocess.check_output(["git", "hash-object", "--stdin"], input=CONTENT).decode().strip()
    )
    fetch("corrupt", code=2, git_blob=blob)
    fetch("good", git_blob=blob)
    assert FILE.read_bytes() == CONTENT


def test_the_mirror_comes_first_and_is_verified(fetch, monkeypatch):
    (mirrored := Path("mirror/toy/toy.conll")).parent.mkdir(parents=True)
    monkeypatch.setenv("HARDSPLIT_DATA", "mirror")
    mirrored.write_bytes(b"corrupt")
    assert "checksum" in fetch("good", code=2).err
    mirrored.write_bytes(CONTENT)
    fetch("missing")
    assert FILE.read_bytes() == CONTENT


ASSETS = srsly.read_yaml(ROOT / "project.yml")["assets"]


def test_declared_checksums_are_those_of_the_real_files():
    for asset in (asset for asset in ASSETS if "checksum" in asset):
        content = data_file(asset["dest"].removeprefix("assets/")).read_bytes()
        assert hashlib.md5(content).hexdigest() == asset["checksum"]


@pytest.mark.parametrize(
    "study", [path.stem for path in sorted(ROOT.glob("configs/studies/*.cfg"))]
)
def test_each_studys_files_are_bundled_or_declared(study, monkeypatch):
    monkeypatch.chdir(ROOT)
    declared = {Path(asset["dest"]) for asset in ASSETS} | set(Path("assets/demo").iterdir())
    folders = {path.parent for path in declared}
    assert set(read_study_file(study).inputs()) <= declared | folders
