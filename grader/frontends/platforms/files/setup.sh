#!/usr/bin/env bash
# Gradescope runs this once, to build the image. Its own harness needs the system's python3 left as it is.
set -euo pipefail
root="${AUTOGRADER_ROOT:-/autograder}"

if ! python3 -c 'import ensurepip' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-venv
fi
python3 -m venv "$root/venv"
"$root/venv/bin/python" -m pip install --no-cache-dir "$root"/source/biasvar_grader-*.whl

# Extra checks that can't load here should fail the build, not a student's run. pyplot builds its font cache.
"$root/venv/bin/python" - "$root/source/rubric.toml" <<'PYTHON'
import pathlib, sys
import matplotlib.pyplot
from grader.engine.rubric import read_rubric
read_rubric(pathlib.Path(sys.argv[1]))
PYTHON
