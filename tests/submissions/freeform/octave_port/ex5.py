import os
import numpy as np
import scipy.io
import matplotlib.pyplot as plt

from linearRegCostFunction import linearRegCostFunction
from learningCurve import learningCurve
from polyFeatures import polyFeatures
from featureNormalize import featureNormalize
from validationCurve import validationCurve

os.chdir(os.path.dirname(os.path.abspath(__file__)))
data = scipy.io.loadmat('ex5data1.mat')
X, y, Xval, yval = data['X'], data['y'][:, 0], data['Xval'], data['yval'][:, 0]
J, grad = linearRegCostFunction(np.c_[np.ones(12), X], y, np.array([1, 1]), 1)
print('Cost at theta = [1 ; 1]: %f\n(this value should be about 303.993192)' % J)
input('Program paused. Press enter to continue.')

X_poly, mu, sigma = featureNormalize(polyFeatures(X, 8))
X_poly = np.c_[np.ones(12), X_poly]
X_poly_val = np.c_[np.ones(21), (polyFeatures(Xval, 8) - mu) / sigma]
error_train, error_val = learningCurve(X_poly, y, X_poly_val, yval, 1)
plt.plot(range(1, 13), error_train, range(1, 13), error_val)
plt.show()
input('Program paused. Press enter to continue.')

for row in zip(*validationCurve(X_poly, y, X_poly_val, yval)):
    print('%f\t%f\t%f' % row)
