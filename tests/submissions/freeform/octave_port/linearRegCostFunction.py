import numpy as np


def linearRegCostFunction(X, y, theta, Lambda):
    m = y.size
    d = X.dot(theta) - y
    t = np.r_[0, theta[1:]]
    return (d.dot(d) + Lambda * t.dot(t)) / (2 * m), (X.T.dot(d) + Lambda * t) / m
