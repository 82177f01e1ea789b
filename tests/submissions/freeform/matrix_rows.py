# coding: utf-8
import numpy as np
import matplotlib.pyplot as plt
import scipy.io as sio
from scipy.optimize import minimize


# theta 是 1×n 的行向量，y 是列向量
def costFunc(X, theta, y, lam):
    X, theta, y = np.mat(X), np.mat(theta), np.mat(y)
    m = X.shape[0]
    e = X * theta.T - y
    w = theta[:, 1:]
    return np.asscalar((e.T * e + lam * w * w.T) / (2 * m))


def gradFunc(X, theta, y, lam):
    X, t, y = np.mat(X), np.mat(theta), np.mat(y)
    m = X.shape[0]
    g = (X * t.T - y).T * X / m
    t[0, 0] = 0  # 第一项不正则化
    return g + lam / m * t


def trainLinearReg(X, y, theta, lam):
    res = minimize(lambda t: costFunc(X, t, y, lam), theta, method='BFGS',
                   jac=lambda t: gradFunc(X, t.copy(), y, lam).A1)
    return np.mat(res.x)


def polyFeatures(X, p):
    return np.mat(np.hstack([np.power(X, i) for i in range(1, p + 1)]))


def featureNormalize(X):
    mu = np.mean(X, 0)
    sigma = np.var(X, 0)
    return (X - mu) / sigma, mu, sigma


data = sio.loadmat('ex5data1.mat')
y, yval = data['y'], data['yval']
X = np.c_[np.ones(12), data['X']]
Xval = np.c_[np.ones(21), data['Xval']]
print(costFunc(X, np.ones((1, 2)), y, 1), gradFunc(X, np.ones((1, 2)), y, 1))

# 学习曲线
m = np.int(X.shape[0])
error_train, error_val = [], []
for i in range(1, m + 1):
    theta = trainLinearReg(X[:i], y[:i], np.zeros((1, 2)), 0)
    error_train.append(costFunc(X[:i], theta, y[:i], 0))
    error_val.append(costFunc(Xval, theta, yval, 0))
plt.plot(range(1, m + 1), error_train, range(1, m + 1), error_val)
plt.show()

# 多项式回归
X, mu, sigma = featureNormalize(polyFeatures(data['X'], 5))
X = np.c_[np.ones(12), X]
theta = trainLinearReg(X, y, np.zeros((1, 6)), 0)
plt.plot(data['X'], y, 'rx', data['X'], X * theta.T, 'bo')
plt.show()
