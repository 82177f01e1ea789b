"""Exercise 5 as one class."""
import matplotlib.pyplot as plt
import numpy as np
from scipy.io import loadmat
from scipy.optimize import minimize


class Ex5(object):
    LAMBDAS = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)

    def __init__(self, path, degree=8):
        d = loadmat(path)
        self.y, self.yval = d['y'].ravel(), d['yval'].ravel()
        X, mu, sigma = self.featureNormalize(self.polyFeatures(d['X'], degree))
        self.X = np.insert(X, 0, 1, axis=1)
        self.Xval = np.insert((self.polyFeatures(d['Xval'], degree) - mu) / sigma, 0, 1, axis=1)

    @staticmethod
    def polyFeatures(X, p):
        return np.hstack([X ** i for i in range(1, p + 1)])

    @staticmethod
    def featureNormalize(X):
        mu, sigma = X.mean(axis=0), X.std(axis=0)
        return (X - mu) / sigma, mu, sigma

    def linearRegCostFunction(self, theta, X, y, lambda_):
        r = X.dot(theta) - y
        t = np.append(0, theta[1:])
        return (r.dot(r) + lambda_ * t.dot(t)) / (2 * y.size), (X.T.dot(r) + lambda_ * t) / y.size

    def trainLinearReg(self, X, y, lambda_):
        return minimize(self.linearRegCostFunction, np.zeros(X.shape[1]), args=(X, y, lambda_), jac=True).x

    def errors(self, rows, lambda_):
        X, y = self.X[:rows], self.y[:rows]
        theta = self.trainLinearReg(X, y, lambda_)
        return (self.linearRegCostFunction(theta, X, y, 0)[0],
                self.linearRegCostFunction(theta, self.Xval, self.yval, 0)[0])

    def learningCurve(self, lambda_):
        return np.array([self.errors(i + 1, lambda_) for i in range(self.y.size)]).T

    def validationCurve(self):
        return np.array([self.errors(self.y.size, l) for l in self.LAMBDAS]).T

    def run(self):
        _, (left, right) = plt.subplots(1, 2)
        left.plot(np.arange(1, self.y.size + 1), self.learningCurve(1).T)
        right.plot(self.LAMBDAS, self.validationCurve().T)
        plt.show()


if __name__ == '__main__':
    Ex5('data/ex5data1.mat').run()
