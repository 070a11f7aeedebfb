import os
import signal
import subprocess
import sys
import threading
import urllib.request

import pytest

import bezzel


def test_an_interrupt_waits_for_the_save(tmp_path):
    question, file = ("24x24", "6 nightriders"), tmp_path / "run"
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        bezzel.count(*question, engine="search", checkpoint=file)
    with pytest.raises(bezzel.BudgetError):
        bezzel.count(*question, engine="search", checkpoint=file, timeout=0.1)
    assert bezzel.count("8x8", "8 queens") == 92


def test_an_estimate():
    estimate = bezzel.estimate("10x10", "10 queens")
    assert estimate.sampled > 0
    assert estimate.next is None


def test_an_estimate_of_a_range_has_the_next_term():
    by_n = bezzel.estimate("nxn", "n queens", n=range(4, 9)).next
    by_m = bezzel.estimate("8x8", "m queens", m=range(1, 4)).next
    assert isinstance(by_n, bezzel.NextTerm)
    assert (by_n.m, by_n.n, by_m.m, by_m.n) == (None, 9, 4, None)


def test_a_formula_resumes_from_its_checkpoint(tmp_path):
    file = tmp_path / "run"
    first = bezzel.formula("nxn", "3 queens", checkpoint=file)
    assert file.exists()
    assert first(8) == bezzel.formula("nxn", "3 queens", checkpoint=file)(8) == 10320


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
