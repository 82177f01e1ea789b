"""The model answer. It stays with the instructor: no kit or handout holds it."""

import numpy as np
from scipy.optimize import minimize


def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))


def cost(theta, X, y, lam):
    h = sigmoid(X @ theta)
    losses = -np.log(np.where(y == 1, h, 1 - h))
    return (np.sum(losses) + lam * np.sum(theta[1:] ** 2) / 2) / len(y)


def gradient(theta, X, y, lam):
    slopes = X.T @ (sigmoid(X @ theta) - y)
    slopes[1:] += lam * theta[1:]
    return slopes / len(y)


def train(X, y, lam):
    return minimize(cost, np.zeros(X.shape[1]), args=(X, y, lam), jac=gradient).x


def predict(theta, X):
    return (sigmoid(X @ theta) >= 0.5).astype(int)
