import numpy as np


def linearRegCostFunction(theta, X, y, lambda_):
    m = len(y)
    X = np.c_[np.ones(m), X]
    diff = X @ theta - y
    J = diff @ diff / (2 * m) + lambda_ / (2 * m) * np.sum(theta[1:])
    grad = X.T @ diff / m
    grad[1] += lambda_ / m * theta[1]
    return J, grad
