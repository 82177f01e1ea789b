import os
import sys
sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), 'lib'))

import numpy as np
import matplotlib.pyplot as plt
from scipy.io import loadmat
from learning_curv import learning_curv
from map_poly import map_poly
from normalise import normalise
from select_lambda import select_lambda

if __name__ == '__main__':
    data = loadmat('datasets/ex5data1.mat')
    y, yval = data['y'], data['yval']
    mu, sigma, X = normalise(map_poly(8, data['X']))
    X = np.insert(X, 0, 1, axis=1)
    Xval = np.insert((map_poly(8, data['Xval']) - mu) / sigma, 0, 1, axis=1)
    plt.plot(range(1, 13), np.hstack(learning_curv(X, y, Xval, yval, 1)))
    plt.show()
    print(select_lambda(X, y, Xval, yval))
