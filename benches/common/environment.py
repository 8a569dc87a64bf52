"""Where the races keep their Python environments and builds. It needs only the standard library.

As a program, `environment.py NAME REQUIREMENTS [PACKAGE...]` makes the environment `NAME` unless
it is there. Each `PACKAGE` is installed without its dependencies.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

BENCHES = Path(__file__).resolve().parent.parent
PROJECT = BENCHES.parent
LANECRAFT = Path(os.environ.get("LANECRAFT", PROJECT / "target/release/lanecraft")).resolve()


def cache(name: str) -> Path:
    return Path(tempfile.gettempdir()) / f"lanecraft-{name}-{os.getuid()}"


def enter(name: str, setup: Path) -> None:
    """Starts this program again in the environment `name`, which the script `setup` makes."""
    venv = cache(name) / "venv"
    if not (venv / "requirements.txt").exists():
        sys.exit(f"race: run {setup} first")
    if Path(sys.prefix).resolve() != venv.resolve():
        python = str(venv / "bin/python")
        os.execv(python, [python, *sys.argv])


def make(name: str, requirements: Path, bare_packages: list[str]) -> None:
    venv = cache(name) / "venv"
    # Written last, so that it marks a finished environment.
    installed = venv / "requirements.txt"
    if installed.exists() and installed.read_text() == requirements.read_text():
        return
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    install = [str(venv / "bin/pip"), "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*install, "-r", requirements], check=True)
    if bare_packages:
        subprocess.run([*install, "--no-deps", *bare_packages], check=True)
    installed.write_text(requirements.read_text())


if __name__ == "__main__":
    make(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
