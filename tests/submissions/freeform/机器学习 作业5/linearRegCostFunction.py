import numpy as np


def linear_reg_cost_function(theta, x, y, lmd):
    m = y.size
    error = np.dot(x, theta) - y
    cost = np.sum(error ** 2) / (2 * m) + lmd * np.sum(theta[1:] ** 2) / (2 * m)
    grad = np.dot(x.T, error) / m
    grad[1:] += lmd * theta[1:] / m  # 偏置项不正则化
    return cost, grad
