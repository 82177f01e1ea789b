import numpy as np


def derivative(X, y, theta, reg):
    return (X.T.dot(X.dot(theta) - y) + reg * np.vstack([[0], theta[1:]])) / len(y)
