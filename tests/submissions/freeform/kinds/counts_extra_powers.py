# expect: poly_features=right
import numpy as np
from scipy.io import loadmat

data = loadmat("ex5data1.mat")
x, y, xv, yv = data["X"], data["y"], data["Xval"], data["yval"]


def widen(X, extra):
    return np.column_stack([X, *(X[:, 1] ** k for k in range(2, extra + 2))])


print(widen(np.insert(x, 0, 1, axis=1), 5))
