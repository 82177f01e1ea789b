import linearRegCostFunction as lrcf
import trainLinearReg as tlr


def learning_curve(X, y, Xval, yval, lmd):
    error_train, error_val = [], []
    for i in range(1, X.shape[0] + 1):
        theta = tlr.train_linear_reg(X[:i], y[:i], lmd)
        error_train.append(lrcf.linear_reg_cost_function(theta, X[:i], y[:i], 0)[0])
        error_val.append(lrcf.linear_reg_cost_function(theta, Xval, yval, 0)[0])
    return error_train, error_val
