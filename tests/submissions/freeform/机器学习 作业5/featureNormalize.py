import numpy as np


def feature_normalize(X):
    mu = np.mean(X, 0)
    sigma = np.std(X, 0, ddof=1)
    return (X - mu) / sigma, mu, sigma
