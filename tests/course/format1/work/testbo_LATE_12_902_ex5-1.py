import numpy as np


def cost(theta, X, y, lam):
    residuals = X @ theta - y
    return (np.sum(residuals**2) + lam * np.sum(theta[1:] ** 2)) / len(y)
