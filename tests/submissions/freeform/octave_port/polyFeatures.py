import numpy as np


def polyFeatures(X, p):
    X_poly = np.zeros((X.size, p))
    for i in range(p):
        X_poly[:, i] = X.ravel() ** (i + 1)
    return X_poly
