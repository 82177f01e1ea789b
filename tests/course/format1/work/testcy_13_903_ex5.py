import numpy as np


def first(a, b, c, d):
    return (np.sum((b @ a - c) ** 2) + d * np.sum(a**2)) / (2 * len(c))


def second(a, b, c, d):
    return (np.sum((b @ a - c) ** 2) + d * np.sum(a[1:] ** 2)) / (2 * len(c))
