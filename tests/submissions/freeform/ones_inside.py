# -*- coding: utf-8 -*-
"""
Spyder Editor

Exercise 5. Every function takes the raw features and adds the bias unit itself.
"""
import os
import numpy as np
import matplotlib.pyplot as plt
from scipy.io import loadmat
from scipy.optimize import minimize

os.chdir('C:/Users/maria/Documents/Coursera ML/ex5')
data = loadmat('ex5data1.mat')
X, y, Xval, yval = data['X'], data['y'], data['Xval'], data['yval']

#%% cost
def linear_reg_cost_function(theta, X, y, lambda_):
    m = X.shape[0]
    X = np.hstack((np.ones((m, 1)), X))
    theta = theta.reshape(-1, 1)
    d = X @ theta - y
    J = (d.T @ d + lambda_ * theta[1:].T @ theta[1:]) / (2 * m)
    grad = X.T @ d / m
    grad[1:] = grad[1:] + lambda_ / m * theta[1:]
    return J[0], grad.ravel()

print('J = %f' % linear_reg_cost_function(np.ones(2), X, y, 1)[0])

#%% training
def train_linear_reg(X, y, lambda_):
    theta0 = np.zeros((X.shape[1] + 1, 1))
    return minimize(linear_reg_cost_function, theta0, args=(X, y, lambda_), method='L-BFGS-B', jac=True).x

def learning_curve(X, y, Xval, yval, lambda_):
    m = len(X)
    error_train, error_val = np.zeros(m), np.zeros(m)
    for i in range(1, m + 1):
        theta = train_linear_reg(X[:i], y[:i], lambda_)
        error_train[i - 1] = linear_reg_cost_function(theta, X[:i], y[:i], 0)[0]
        error_val[i - 1] = linear_reg_cost_function(theta, Xval, yval, 0)[0]
    return error_train, error_val

plt.plot(np.arange(1, 13), np.transpose(learning_curve(X, y, Xval, yval, 0)))
plt.show()

#%% polynomial
def poly_features(X, p):
    out = np.zeros((len(X), p))
    for i in range(p):
        out[:, i] = X[:, 0] ** (i + 1)
    return out

def feature_normalize(X):
    mu, sigma = np.mean(X, axis=0), np.std(X, axis=0)
    return (X - mu) / sigma, mu, sigma

def validation_curve(X, y, Xval, yval):
    lambda_vec = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
    error_train, error_val = np.zeros(10), np.zeros(10)
    for i, lambda_ in enumerate(lambda_vec):
        theta = train_linear_reg(X, y, lambda_)
        error_train[i] = linear_reg_cost_function(theta, X, y, 0)[0]
        error_val[i] = linear_reg_cost_function(theta, Xval, yval, 0)[0]
    return lambda_vec, error_train, error_val

X, mu, sigma = feature_normalize(poly_features(X, 8))
Xval = (poly_features(Xval, 8) - mu) / sigma
lambda_vec, error_train, error_val = validation_curve(X, y, Xval, yval)
plt.plot(lambda_vec, error_train, lambda_vec, error_val)
plt.show()
