import os
import signal
import subprocess
import sys
import threading
import urllib.request

import pytest
from distributed import Client, LocalCluster

import bezzel


@pytest.fixture(scope="module")
def client():
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        yield client


def test_shards_on_dask_give_the_plain_answers(client):
    assert bezzel.count("12x12", "12 queens", dask=client) == 14200
    assert bezzel.count("nxn", "n queens", n=[4, 5, 8], dask=client) == {4: 2, 5: 10, 8: 92}
    mixed = bezzel.poly("6x6", "rooks bishops", dask=client, shards=5)
    assert str(mixed) == str(bezzel.poly("6x6", "rooks bishops"))
    assert bezzel.types("queen", 5, dask=client).types == 14206
    assert bezzel.min("8x8", "queens", dask=client).distinct == 638


def test_shards_on_dask_are_kept_in_a_folder(client, tmp_path):
    for _ in range(2):
        assert bezzel.count("9x9", "9 queens", dask=client, shards=3, checkpoint=tmp_path) == 352
    assert len([*tmp_path.iterdir()]) == 3
    with pytest.raises(bezzel.InputError, match="another problem"):
        bezzel.count("9x9", "8 queens", dask=client, shards=3, checkpoint=tmp_path)


def test_bad_input_comes_back_from_the_workers(client):
    with pytest.raises(bezzel.InputError, match="quens"):
        bezzel.count("8x8", "8 quens", dask=client)
    with pytest.raises(bezzel.InputError, match="does not split"):
        bezzel.formula("nxn", "2 rooks", dask=client)
    with pytest.raises(bezzel.InputError, match="needs `dask`"):
        bezzel.count("8x8", "8 queens", shards=2)


def test_an_interrupt_frees_the_workers(client):
    def interrupt(_share):
        if all(client.processing().values()):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bezzel.count("24x24", "24 queens", engine="search", dask=client, progress=interrupt)
    assert client.submit(abs, -1).result(timeout=120) == 1


def test_an_interrupt_waits_for_the_save(tmp_path):
    question, file = ("24x24", "6 nightriders"), tmp_path / "run"
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        bezzel.count(*question, engine="search", checkpoint=file)
    with pytest.raises(bezzel.BudgetError):
        bezzel.count(*question, engine="search", checkpoint=file, timeout=0.1)
    assert bezzel.count("8x8", "8 queens") == 92


def test_an_estimate():
    assert bezzel.estimate("10x10", "10 queens").sampled > 0


def test_the_packages_command_serves_the_page(tmp_path):
    command = [sys.executable, "-m", "bezzel", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path) as server:
        try:
            address = f"{server.stdout.readline().strip()}/api/count"
            body = b'{"board": "8x8", "army": "8 queens"}'
            request = urllib.request.Request(address, body, {"Content-Type": "application/json"})
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b'"count":"92"' in direct.open(request).read()
        finally:
            server.kill()
