# expect: gradient=wrong
import numpy as np
from scipy.io import loadmat

data = loadmat("ex5data1.mat")
x, y, xv, yv = data["X"], data["y"], data["Xval"], data["yval"]
X = np.insert(x, 0, 1, axis=1)


def gradient(theta, X, y, lam):
    plain = (X @ theta - y.T) @ X / len(X)
    whole = plain + lam * theta / len(X)
    whole[0] = plain[0]
    return whole


print(gradient(np.ones(2), X, y.ravel(), 1), gradient(np.ones(2), X, y, 1))
