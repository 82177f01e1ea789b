import numpy as np


def featureNormalize(X):
    mu = np.mean(X, axis=0)
    sigma = np.std(X - mu, axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma
