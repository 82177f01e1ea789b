import numpy as np
from scipy.optimize import minimize
from .linearRegCostFunction import linearRegCostFunction


def trainLinearReg(X, y, lambda_):
    initial_theta = np.zeros(X.shape[1] + 1)
    return minimize(linearRegCostFunction, initial_theta, args=(X, y, lambda_), jac=True, method='L-BFGS-B').x
