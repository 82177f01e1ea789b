import numpy as np
from cost_function import cost_function
from optimise import optimise


def select_lambda(X, y, Xval, yval):
    out = {'lambda': [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10], 'train': [], 'val': []}
    for reg in out['lambda']:
        theta = optimise(X, y, np.zeros((X.shape[1], 1)), reg)
        out['train'].append(float(cost_function(X, y, theta, 0)))
        out['val'].append(float(cost_function(Xval, yval, theta, 0)))
    return out
