import numpy as np
from linearRegCostFunction import linearRegCostFunction
from trainLinearReg import trainLinearReg


def learningCurve(X, y, Xval, yval, Lambda):
    m = X.shape[0]
    error_train, error_val = np.zeros(m), np.zeros(m)
    for i in range(m):
        theta = trainLinearReg(X[:i + 1], y[:i + 1], Lambda)
        error_train[i], _ = linearRegCostFunction(X[:i + 1], y[:i + 1], theta, 0)
        error_val[i], _ = linearRegCostFunction(Xval, yval, theta, 0)
    return error_train, error_val
