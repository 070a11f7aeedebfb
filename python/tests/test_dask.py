"""Shards on worker processes, through a client that is not the default one."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import bezzel


@contextmanager
def connected(**settings):
    cluster = LocalCluster(
        **{"threads_per_worker": 1, **settings}, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture(scope="module")
def client():
    with connected(n_workers=2) as client:
        yield client


def test_shards_on_dask_give_the_plain_answers(client):
    assert bezzel.count("12x12", "12 queens", dask=client) == 14200
    assert bezzel.count("nxn", "n queens", n=[4, 5, 8], dask=client) == {4: 2, 5: 10, 8: 92}
    mixed = bezzel.poly("6x6", "rooks bishops", dask=client, shards=5)
    assert str(mixed) == str(bezzel.poly("6x6", "rooks bishops"))
    assert bezzel.types("queen", 5, dask=client).types == 14206
    assert bezzel.min("8x8", "queens", dask=client).distinct == 638
    assert bezzel.formula("nxn", "4 queens", dask=client) == bezzel.formula("nxn", "4 queens")


def test_shards_on_dask_are_kept_in_a_folder(client, tmp_path):
    for _ in range(2):
        assert bezzel.count("9x9", "9 queens", dask=client, shards=3, checkpoint=tmp_path) == 352
    assert len([*tmp_path.iterdir()]) == 3
    with pytest.raises(bezzel.InputError, match="another problem"):
        bezzel.count("9x9", "8 queens", dask=client, shards=3, checkpoint=tmp_path)


def test_bad_input_is_refused(client):
    with pytest.raises(bezzel.InputError, match="quens"):
        bezzel.count("8x8", "8 quens", dask=client)
    with pytest.raises(bezzel.InputError, match="does not split"):
        bezzel.explain("3x3", "2 rooks", dask=client)
    with pytest.raises(bezzel.InputError, match="no units"):
        bezzel.formula("3xn", "kings", dask=client)
    with pytest.raises(bezzel.InputError, match="`poly=True` cannot be used with `dask=`"):
        bezzel.formula("3xn", "kings", poly=True, dask=client)
    with pytest.raises(bezzel.InputError, match="not a value for `timeout=`"):
        bezzel.count("8x8", "8 queens", dask=client, timeout="soon")
    with pytest.raises(bezzel.InputError, match="needs `dask`"):
        bezzel.count("8x8", "8 queens", shards=2)


def test_an_interrupt_frees_the_workers(client):
    def interrupt(_share):
        if all(client.processing().values()):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bezzel.count("24x24", "24 queens", engine="search", dask=client, progress=interrupt)
    assert client.submit(abs, -1).result(timeout=120) == 1


def test_saved_work_keeps_its_number_of_shards(client, tmp_path):
    for shards in (3, None):
        count = bezzel.count("9x9", "9 queens", dask=client, shards=shards, checkpoint=tmp_path)
        assert count == 352


@pytest.mark.parametrize("name", [Path, str, "file:{}".format])
def test_files_travel_as_their_text(client, tmp_path, monkeypatch, name):
    here, there = tmp_path / "here", tmp_path / "there"
    for folder in (here, there):
        folder.mkdir()
    (here / "board.txt").write_text("oo#\r\nooo\r\nooo\r\n", encoding="utf-16")
    (here / "regions.txt").write_text("AAA\nABB\nCCC\n")
    (there / "board.txt").write_text("ooo\nooo\nooo\n")
    monkeypatch.chdir(here)
    home = client.submit(os.getcwd, pure=False).result()
    client.run(os.chdir, there)
    try:
        question = {"legend": {"o": "open"}, "dask": client}
        assert bezzel.count(name("board.txt"), "3 rooks", **question) == 4
        assert (
            bezzel.count(name("board.txt"), "3 rooks", regions=name("regions.txt"), **question) == 3
        )
        with pytest.raises(bezzel.InputError, match=r"`missing\.txt`"):
            bezzel.count(name("missing.txt"), "rooks", dask=client)
    finally:
        client.run(os.chdir, home)


def test_the_threads_of_a_worker_share_its_memory():
    with connected(n_workers=1, threads_per_worker=4, memory_limit="400MiB") as client:
        worker = client.run(os.getpid)
        with pytest.raises(bezzel.BudgetError, match=r" [1-7]\d(\.\d)? MiB.*`memory_limit`"):
            bezzel.count("40x40", "kings", engine="sweep", dask=client, shards=1)
        assert client.run(os.getpid) == worker
        with pytest.raises(bezzel.BudgetError, match=" 3 MiB"):
            bezzel.count("40x40", "kings", engine="sweep", dask=client, shards=1, memory="3M")


def test_a_cluster_may_have_no_workers_yet():
    with connected(n_workers=0) as client:
        with pytest.raises(bezzel.InputError, match="quens"):
            bezzel.count("8x8", "8 quens", dask=client)
        with pytest.raises(bezzel.BudgetError, match="no workers"):
            bezzel.count("8x8", "8 queens", dask=client, timeout=0.2)
        client.cluster.adapt(minimum=0, maximum=1, interval="100ms", wait_count=100)
        assert bezzel.count("8x8", "8 queens", dask=client) == 92
