import numpy as np
import matplotlib.pyplot as plt
from scipy.io import loadmat
from scipy.optimize import minimize


def costReg(theta, X, y, l):
    return (np.sum((X @ theta - y) ** 2) + l * np.sum(theta[1:] ** 2)) / (2 * len(X))


def gradient(theta, X, y, l):
    return (X.T @ (X @ theta - y) + l * np.insert(theta[1:], 0, 0)) / len(X)


def trainLinearReg(X, y, l):
    return minimize(costReg, np.zeros(X.shape[1]), args=(X, y, l), method='TNC', jac=gradient).x


data = loadmat('ex5data1.mat')
X, Xval = np.insert(data['X'], 0, 1, axis=1), np.insert(data['Xval'], 0, 1, axis=1)
y, yval = data['y'].ravel(), data['yval'].ravel()

# 线性回归的学习曲线
l = 0
training_cost, cv_cost = [], []
for i in range(1, len(X) + 1):
    theta = trainLinearReg(X[:i], y[:i], l)
    training_cost.append(costReg(theta, X[:i], y[:i], l))
    cv_cost.append(costReg(theta, Xval, yval, l))
plt.plot(range(1, len(X) + 1), training_cost, label='训练集')
plt.plot(range(1, len(X) + 1), cv_cost, label='验证集')
plt.legend()
plt.show()
