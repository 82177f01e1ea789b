from scipy.optimize import minimize
from cost_function import cost_function
from derivative import derivative


def optimise(X, y, initial_theta, reg):
    res = minimize(lambda t: float(cost_function(X, y, t[:, None], reg)), initial_theta,
                   jac=lambda t: derivative(X, y, t[:, None], reg).ravel(), method='BFGS')
    return res.x[:, None]
