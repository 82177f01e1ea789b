import numpy as np
import scipy.optimize as opt
import linearRegCostFunction as lrcf


def train_linear_reg(x, y, lmd):
    def cost_func(t):
        return lrcf.linear_reg_cost_function(t, x, y, lmd)[0]

    def grad_func(t):
        return lrcf.linear_reg_cost_function(t, x, y, lmd)[1]

    theta, *unused = opt.fmin_cg(cost_func, np.ones(x.shape[1]), grad_func, maxiter=200, disp=False, full_output=True)
    return theta
