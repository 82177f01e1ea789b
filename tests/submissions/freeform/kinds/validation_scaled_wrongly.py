# expect: poly_features=right normalize=wrong
import numpy as np
from scipy.io import loadmat

data = loadmat("ex5data1.mat")
x, y, xv, yv = data["X"], data["y"], data["Xval"], data["yval"]


def scale(M):
    return (M - M.mean(0)) / M.std(0), M.mean(0), M.std(0)


def report(A, B):
    print(A.shape, B.shape)


A, mean, spread = scale(x ** np.arange(1, 5))
report(A, xv ** np.arange(1, 5) - mean - spread)
