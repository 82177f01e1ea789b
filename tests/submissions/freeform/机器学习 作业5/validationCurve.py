import numpy as np
import linearRegCostFunction as lrcf
import trainLinearReg as tlr


def validation_curve(X, y, Xval, yval):
    lambda_vec = np.array([0., 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10])
    error_train, error_val = np.zeros(10), np.zeros(10)
    for i in range(lambda_vec.size):
        lmd = lambda_vec[i]
        theta = tlr.train_linear_reg(X, y, 0)  # 误差不含正则项，所以传0
        error_train[i] = lrcf.linear_reg_cost_function(theta, X, y, 0)[0]
        error_val[i] = lrcf.linear_reg_cost_function(theta, Xval, yval, 0)[0]
    return lambda_vec, error_train, error_val
