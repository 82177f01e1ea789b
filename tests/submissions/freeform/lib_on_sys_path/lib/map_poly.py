import numpy as np


def map_poly(degree, x):
    return np.hstack([x ** (k + 1) for k in range(degree)])
