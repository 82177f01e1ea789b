# expect: gradient=wrong
import numpy as np
from scipy.io import loadmat

data = loadmat("ex5data1.mat")
x, y, xv, yv = data["X"], data["y"], data["Xval"], data["yval"]
X = np.insert(x, 0, 1, axis=1)


def gradient(theta, X, y, lam=0):
    return (X.T @ (X @ theta.reshape(-1, 1) - y) + lam * np.r_[0, theta.ravel()[1:]][:, None]) / len(y)


def flat_gradient(theta, X, y, lam=0):
    return gradient(theta, X, y).ravel()


print(gradient(np.ones(2), X, y, 1), flat_gradient(np.ones(2), X, y, 1))
