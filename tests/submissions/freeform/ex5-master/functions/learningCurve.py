from .linearRegCostFunction import linearRegCostFunction
from .trainLinearReg import trainLinearReg


def learningCurve(X, y, Xval, yval, lambda_):
    error_train, error_val = [], []
    for i in range(1, len(y) + 1):
        theta = trainLinearReg(X[:i], y[:i], lambda_)
        error_train.append(linearRegCostFunction(theta, X[:i], y[:i], 0)[0])
        error_val.append(linearRegCostFunction(theta, Xval, yval, 0)[0])
    return error_train, error_val
