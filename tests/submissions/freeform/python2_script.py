#!/usr/bin/env python
import numpy as np
import scipy.io
import scipy.optimize
from matplotlib import pyplot

def computeCost(theta, X, y, lamda):
	m = len(y)
	err = X.dot(theta) - y
	return (err.dot(err) + lamda * theta[1:].dot(theta[1:])) / (2.0 * m)

def computeGradient(theta, X, y, lamda):
	grad = X.T.dot(X.dot(theta) - y)
	grad[1:] += lamda * theta[1:]
	return grad / float(len(y))

def train(X, y, lamda):
	return scipy.optimize.fmin_bfgs(computeCost, np.zeros(X.shape[1]), computeGradient, args=(X, y, lamda), disp=False)

def learningCurve(X, y, X_val, y_val, lamda):
	error_train, error_val = [], []
	for i in xrange(1, len(y) + 1):
		theta = train(X[:i], y[:i], lamda)
		error_train.append(computeCost(theta, X[:i], y[:i], 0))
		error_val.append(computeCost(theta, X_val, y_val, 0))
		print "%d\t%f\t%f" % (i, error_train[-1], error_val[-1])
	return error_train, error_val

def polyFeatures(X, p):
	return np.hstack(map(lambda i: X ** i, xrange(1, p + 1)))

def featureNormalize(X):
	mu = np.mean(X, axis=0)
	sigma = np.std(X, axis=0, ddof=1)
	return (X - mu) / sigma, mu, sigma

def validationCurve(X, y, X_val, y_val):
	lamdas = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
	error_train, error_val = [], []
	for lamda in lamdas:
		theta = train(X, y, lamda)
		error_train.append(computeCost(theta, X, y, 0))
		error_val.append(computeCost(theta, X_val, y_val, 0))
	return lamdas, error_train, error_val

mat = scipy.io.loadmat('ex5data1.mat')
y, y_val = mat['y'].ravel(), mat['yval'].ravel()
print "Cost:", computeCost(np.ones(2), np.c_[np.ones(12), mat['X']], y, 1)
raw_input("Program paused. Press enter to continue.")

X, mu, sigma = featureNormalize(polyFeatures(mat['X'], 8))
X = np.c_[np.ones(12), X]
X_val = np.c_[np.ones(21), (polyFeatures(mat['Xval'], 8) - mu) / sigma]
for curve in learningCurve(X, y, X_val, y_val, 1):
	pyplot.plot(range(1, 13), curve)
pyplot.show()
lamdas, error_train, error_val = validationCurve(X, y, X_val, y_val)
print "Best lambda:", lamdas[np.argmin(error_val)]
