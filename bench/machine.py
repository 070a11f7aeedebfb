"""Describes the processor and the versions that a table comes from."""

import os
import platform
import subprocess
from importlib.metadata import version
from pathlib import Path

from build import BENCH, CC


def has_flag(flag: str) -> bool:
    return flag in _cpu_info("flags").split()


def describe(bezzel: Path) -> str:
    processor = _cpu_info("model name") or platform.machine()
    pins = (BENCH / "requirements.txt").read_text().split()
    packages = [pin.partition("==")[0] for pin in pins]
    versions = [
        _version([str(bezzel)]),
        *(f"{package} {version(package)}" for package in packages),
        f"Python {platform.python_version()}",
        _version(CC.split()),
    ]
    return f"{processor}, {os.cpu_count()} logical cores; {', '.join(versions)}."


def _cpu_info(field: str) -> str:
    """A field of /proc/cpuinfo; empty where there is none."""
    path = Path("/proc/cpuinfo")
    for line in path.read_text().splitlines() if path.exists() else []:
        name, _, value = line.partition(":")
        if name.strip() == field:
            return value.strip()
    return ""


def _version(command: list[str]) -> str:
    return subprocess.check_output([*command, "--version"], text=True).partition("\n")[0]
