# expect: normalize=right
import numpy as np
from scipy.io import loadmat

x = loadmat("ex5data1.mat")["X"]
powers = np.matrix(np.hstack([x**power for power in range(1, 9)]))


def feature_normalize(X):
    for j in range(X.shape[1]):
        X[:, j] = (X[:, j] - X[:, j].mean()) / X[:, j].std(ddof=1)
    return X


print(feature_normalize(powers))
