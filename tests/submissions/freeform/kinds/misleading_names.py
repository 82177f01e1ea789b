# expect: cost=right gradient=right train=absent normalize=absent
import numpy as np
from scipy.io import loadmat

data = loadmat("ex5data1.mat")
x, y, xv, yv = data["X"], data["y"], data["Xval"], data["yval"]


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def random_guess_score(theta, X, y, lam):
    r = X @ theta - y
    return (r @ r + lam * theta[1:] @ theta[1:]) / (2 * len(y))


def error_and_gradient(theta, X, y, lam):
    return (X.T @ (X @ theta - y) + lam * np.r_[0, theta[1:]]) / len(y)
