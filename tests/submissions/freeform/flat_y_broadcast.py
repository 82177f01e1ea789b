import numpy as np
import matplotlib.pyplot as plt
from scipy.io import loadmat
from scipy.optimize import minimize

data = loadmat('ex5data1.mat')
X = np.c_[np.ones(12), data['X']]
y = data['y']
Xval = np.c_[np.ones(21), data['Xval']]
yval = data['yval']


def Cost(theta, X, y, Lambda):
    m = len(y)
    h = X.dot(theta.reshape(-1, 1))
    return np.sum((h - y.flatten()) ** 2) / (2 * m) + Lambda / (2 * m) * np.sum(theta[1:] ** 2)


def Gradient(theta, X, y, Lambda):
    m = len(y)
    theta = theta.flatten()
    grad = X.T.dot(X.dot(theta) - y.flatten()) / m
    grad[1:] += Lambda / m * theta[1:]
    return grad


def Train(X, y, Lambda):
    return minimize(Cost, np.zeros(X.shape[1]), args=(X, y, Lambda), jac=Gradient, method='TNC')


def LearningCurve(X, y, Xval, yval, Lambda):
    error_train = []
    error_val = []
    for i in range(1, len(y) + 1):
        theta = Train(X[:i], y[:i], Lambda).x
        error_train.append(Cost(theta, X[:i], y[:i], 0))
        error_val.append(Cost(theta, Xval, yval, 0))
    return error_train, error_val


# TODO the PDF says 303.993, mine is a lot bigger?
print(Cost(np.ones(2), X, y, 1))
print(Gradient(np.ones(2), X, y, 1))

result = Train(X, y, 0)
plt.scatter(X[:, 1], y, marker='x', color='red')
plt.plot(X[:, 1], X.dot(result.x))
plt.show()

error_train, error_val = LearningCurve(X, y, Xval, yval, 0)
plt.plot(range(1, 13), error_train, label='Train')
plt.plot(range(1, 13), error_val, label='Cross Validation')
plt.legend()
plt.show()
