"""The exercise's real data. Their credits are in data/README.md."""

import importlib.util
import io
import re
from functools import cache
from pathlib import Path

import numpy as np

from grader.exercise import oracle
from grader.exercise.bundle import bundled

Array = np.ndarray
LAMBDAS = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
# Enough of the lesson's ten sizes and six Cs to show each curve's shape and peak, at half the time.
SIZES = np.array([0.1, 0.4, 0.8, 1])
CS = [0.001, 0.1, 1, 100]
DEGREES = [1, 2, 3, 4, 5]


@cache
def reservoir(split: str) -> tuple[Array, Array]:
    """x and y of "train", "validation" or "test"."""
    rows = [line.split(",") for line in bundled("data/reservoir.csv").decode().split()]
    x, y = np.array([row[1:] for row in rows if row[0] == split], float).T
    return x.copy(), y.copy()


def line(split: str) -> tuple[Array, Array]:
    x, y = reservoir(split)
    return oracle.poly_features(x, 1), y


def degree8(split: str, scaled_by: str | None = None) -> tuple[Array, Array]:
    x, y = reservoir(split)
    like = oracle.poly_features(reservoir(scaled_by or split)[0], 8)
    return oracle.normalize(oracle.poly_features(x, 8), like), y


@cache
def wiggles() -> tuple[list[tuple[Array, Array]], Array, Array]:
    """Noisy samples of a sine wave, the test points, and the wave there."""
    rng, x, x_test = np.random.default_rng(0), np.linspace(-1, 1, 9), np.linspace(-0.9, 0.9, 7)
    return [(x, np.sin(3 * x) + rng.normal(0, 0.3, len(x))) for _ in range(6)], x_test, np.sin(3 * x_test)


@cache
def all_tumours() -> tuple[Array, Array]:
    """The Wisconsin data, with malignant as 1, from scikit-learn's own file."""
    spec = importlib.util.find_spec("sklearn")
    assert spec and spec.origin
    table = np.loadtxt(Path(spec.origin).parent / "datasets/data/breast_cancer.csv", delimiter=",", skiprows=1)
    return table[:, :-1], 1 - table[:, -1].astype(int)


def tumours() -> tuple[Array, Array]:
    """The 455 rows that `train_test_split(test_size=0.2, random_state=0)` keeps for training."""
    X, y = all_tumours()
    rows = np.random.RandomState(0).permutation(len(y))[-455:]
    return X[rows], y[rows]


def files_for(code: str, splits: dict[str, tuple[Array, Array]]) -> dict[str, bytes]:
    """The data files that the code looks for, by name. A lone .mat file is the course's, however it is spelt."""
    named = set(re.findall(r"[\w-]+\.mat(?=['\"])", code))
    names = (named if len(named) == 1 else set()) | ({"ex5data1.mat"} if "ex5data1" in code.lower() else set())
    files = dict.fromkeys(sorted(names), _course_file(splits)) if names else {}
    return files | ({"wdbc.data": _uci_file()} if "wdbc.data" in code else {})


def _course_file(splits: dict[str, tuple[Array, Array]]) -> bytes:
    """ex5data1.mat, with these splits."""
    from scipy.io import savemat

    suffixes = {"train": "", "validation": "val", "test": "test"}
    columns = {
        f"{name}{suffixes[split]}": values[:, None] for split in splits for name, values in zip("Xy", splits[split])
    }
    file = io.BytesIO()
    savemat(file, columns)
    return file.getvalue()


@cache
def _uci_file() -> bytes:
    """wdbc.data. scikit-learn drops the patients' ids, so the rows are numbered instead."""
    rows = enumerate(zip(*all_tumours()), start=1)
    return "".join(f"{at},{'BM'[label]},{','.join(map(str, row))}\n" for at, (row, label) in rows).encode()
