# expect: cost=right gradient=wrong train=right
import numpy as np
from scipy.io import loadmat

data = loadmat("ex5data1.mat")
x, y, xv, yv = data["X"], data["y"], data["Xval"], data["yval"]
import seaborn
from scipy.optimize import minimize


class Objective:
    def __init__(self, X, y, lam):
        self.X, self.y, self.lam, self.m = X, y, lam, len(y)

    def value(self, w):
        return (np.sum((self.X @ w - self.y) ** 2) + self.lam * w[1:] @ w[1:]) / (2 * self.m)

    def gradient(self, w):
        return (self.X.T @ (self.X @ w - self.y) + self.lam * w) / self.m


def fit(X, y, lam):
    seaborn.set_style("white")
    objective = Objective(X, y, lam)
    return minimize(objective.value, np.zeros(X.shape[1]), jac=objective.gradient).x


print(fit(np.insert(x, 0, 1, axis=1), y.ravel(), 1))
