"""Builds Bezzel and the C and C++ programs."""

import json
import os
import subprocess
from pathlib import Path

BENCH = Path(__file__).resolve().parent
CC = os.environ.get("CC", "cc")
CXX = os.environ.get("CXX", "c++")


def build_bezzel() -> Path:
    """Build in release mode; Cargo says where the binary is."""
    command = "cargo build --release --locked --bin bezzel --message-format json-render-diagnostics"
    output = subprocess.check_output(command.split(), cwd=BENCH.parent, text=True)
    messages = map(json.loads, output.splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


def build_c(source: Path, folder: Path) -> Path:
    """Compile with full optimisation for this processor."""
    binary = folder / source.stem
    compiler = [*CXX.split(), "-std=c++17"] if source.suffix == ".cpp" else CC.split()
    subprocess.run([*compiler, "-O3", "-march=native", "-o", binary, source], check=True)
    return binary
