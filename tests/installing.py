"""Environments in which the checkout can't be imported, made in moments from the running one's libraries."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
LIBRARIES = sysconfig.get_path("purelib")
SCRIPTS = "Scripts" if os.name == "nt" else "bin"


def lacking(reason):
    """CI must run every test, so a missing tool is a failure there."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def tool(name):
    return shutil.which(name) or lacking(f"{name} is not on the PATH")


def environment(**variables):
    dropped = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "GITHUB_STEP_SUMMARY")
    inherited = {name: value for name, value in os.environ.items() if name not in dropped}
    return inherited | {"PYTHONUTF8": "1"} | {name: str(value) for name, value in variables.items()}


def run(*command, cwd, status=0, **variables):
    done = subprocess.run(command, cwd=cwd, env=environment(**variables), capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def grader(*arguments, **settings):
    return run(sys.executable, "-m", "grader", *arguments, **settings)


def lend_libraries(folder, libraries=LIBRARIES):
    """Python reads no .pth file in a folder that another one added, so the editable install stays out."""
    (site_packages,) = folder.glob("**/site-packages")
    (site_packages / "lent.pth").write_text(libraries)


def install(requirement, folder):
    """Returns the new environment's folder of commands."""
    venv.create(folder, symlinks=os.name != "nt")
    lend_libraries(folder)
    python = folder / SCRIPTS / "python"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    run(python, "-m", "pip", "install", *offline, requirement, cwd=folder)
    imported = run(python, "-c", "import grader; print(grader.__file__)", cwd=folder)
    assert Path(imported.strip()).is_relative_to(folder)
    return python.parent
