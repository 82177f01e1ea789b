import numpy as np
from cost_function import cost_function
from optimise import optimise


def learning_curv(X, y, Xval, yval, reg):
    m, n = X.shape
    train, val = np.zeros((m, 1)), np.zeros((m, 1))
    for i in range(m):
        theta = optimise(X[:i + 1], y[:i + 1], np.zeros((n, 1)), reg)
        train[i] = cost_function(X[:i + 1], y[:i + 1], theta, 0)
        val[i] = cost_function(Xval, yval, theta, 0)
    return train, val
