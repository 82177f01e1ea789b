# expect: cost=right poly_features=right normalize=right
import numpy as np
from scipy.io import loadmat

data = loadmat("water levels.mat")
x, y, xv, yv = data["X"], data["y"], data["Xval"], data["yval"]


def f(a, b, c, d):
    b = np.vstack([np.ones(b.shape[1]), b])
    return (np.sum((c @ b - a) ** 2) + d * c[1:] @ c[1:]) / (2 * len(a))


def g(row, count):
    return np.vstack([row**k for k in range(1, count + 1)])


def h(rows):
    return ((rows.T - rows.mean(axis=1)) / rows.std(axis=1)).T


print(f(y.ravel(), h(g(x.T, 3)), np.ones(4), 2))
