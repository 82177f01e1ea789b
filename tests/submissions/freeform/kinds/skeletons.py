# expect: cost=absent gradient=absent train=right poly_features=absent
import numpy as np
from scipy.io import loadmat

data = loadmat("ex5data1.mat")
x, y, xv, yv = data["X"], data["y"], data["Xval"], data["yval"]
from scipy.optimize import minimize


def linearRegCostFunction(theta, X, y, lam):
    J, grad = 0, np.zeros(theta.shape)
    return J, grad


def trainLinearReg(X, y, lam):
    return minimize(linearRegCostFunction, np.zeros(X.shape[1]), args=(X, y, lam), jac=True).x


def polyFeatures(X, p):
    return np.zeros((X.shape[0], p))
