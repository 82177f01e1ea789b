# expect: gradient=right
import numpy as np
from scipy.io import loadmat

data = loadmat("ex5data1.mat")
x, y, xv, yv = data["X"], data["y"], data["Xval"], data["yval"]
X = np.insert(x, 0, 1, axis=1)


def slope(y, out, X, strength, w):
    return (X.T @ (out - y) + strength * np.r_[[[0]], w[1:]]) / len(y)


w = np.array([[2.0], [3.0]])
print(slope(y, X @ w, X, 1, w))
