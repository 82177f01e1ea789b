import numpy as np
from scipy.optimize import minimize
from linearRegCostFunction import linearRegCostFunction


def trainLinearReg(X, y, Lambda, method='CG', maxiter=200):
    costFunction = lambda t: linearRegCostFunction(X, y, t, Lambda)
    return minimize(costFunction, np.zeros(X.shape[1]), method=method, jac=True, options={'maxiter': maxiter}).x
