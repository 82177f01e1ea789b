import numpy as np
import matplotlib.pyplot as plt
from scipy.io import loadmat

from functions.linearRegCostFunction import linearRegCostFunction
from functions.learningCurve import learningCurve
from functions.polyFeatures import polyFeatures
from functions.featureNormalize import featureNormalize

data = loadmat('..\\data\\ex5data1.mat')
X, y = data['X'], data['y'].ravel()
Xval, yval = data['Xval'], data['yval'].ravel()

J, grad = linearRegCostFunction(np.ones(2), X, y, 1)
print('Cost at theta = [1 ; 1]: {:f}'.format(J))
print('Gradient at theta = [1 ; 1]:', grad)

error_train, error_val = learningCurve(X, y, Xval, yval, 0)
plt.plot(range(1, 13), error_train, range(1, 13), error_val)
plt.show()

X_poly, mu, sigma = featureNormalize(polyFeatures(X, 6))
X_poly_val = (polyFeatures(Xval, 6) - mu) / sigma
error_train, error_val = learningCurve(X_poly, y, X_poly_val, yval, 1)
plt.plot(range(1, 13), error_train, range(1, 13), error_val)
plt.show()
