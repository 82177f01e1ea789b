import json
from urllib.parse import urlencode
from urllib.request import urlopen

import numpy as np
from scipy import optimize


def trainLinearReg(linearRegCostFunction, X, y, lambda_=0.0, maxiter=200):
    res = optimize.minimize(lambda t: linearRegCostFunction(X, y, t, lambda_), np.zeros(X.shape[1]),
                            jac=True, method='TNC', options={'maxiter': maxiter})
    return res.x


def featureNormalize(X):
    mu = np.mean(X, axis=0)
    sigma = np.std(X, axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma


class Grader:
    url = 'https://course.example.invalid/api/submissions'

    def __init__(self):
        self.functions = {}

    def __setitem__(self, part, function):
        self.functions[part] = function

    def grade(self):
        login = input('Login (email address): ')
        token = input('Token: ')
        body = urlencode({'login': login, 'token': token, 'parts': json.dumps(sorted(self.functions))})
        print(urlopen(self.url, body.encode()).read().decode())
