import numpy as np


def polyFeatures(X, p):
    return np.concatenate([X ** i for i in range(1, p + 1)], axis=1)
