"""np.matrix throughout, with theta as a row, and the normal equations by pinv. 正则化线性回归：偏差与方差"""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import learning_curve, validation_curve
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler


def mat(a):
    return np.matrix(a, dtype=float, copy=True)


def cost(theta, X, y, lam):
    # 代价函数，不惩罚 theta0
    theta, X, y = mat(theta), mat(X), mat(y).T
    inner = np.power(X * theta.T - y, 2)
    return (np.sum(inner) + lam * np.sum(np.power(theta[:, 1:], 2))) / (2 * len(X))


def gradient(theta, X, y, lam):
    # 梯度
    theta, X, y = mat(theta), mat(X), mat(y).T
    reg = lam * theta
    reg[0, 0] = 0
    return ((X * theta.T - y).T * X + reg) / len(X)


def train(X, y, lam):
    # 正规方程
    X, y = mat(X), mat(y).T
    L = mat(np.eye(X.shape[1]))
    L[0, 0] = 0
    return (np.linalg.pinv(X.T * X + lam * L, 1e-13) * X.T * y).T


def learning_curve_errors(X, y, X_val, y_val, lam):
    J = mat(np.zeros((2, len(X))))
    for i in range(1, len(X) + 1):
        theta = train(X[:i], y[:i], lam)
        J[0, i - 1] = cost(theta, X[:i], y[:i], 0)
        J[1, i - 1] = cost(theta, X_val, y_val, 0)
    return J[0], J[1]


def random_learning_curve_errors(X, y, X_val, y_val, lam, repeats=50, seed=None):
    np.random.seed(seed)
    J = mat(np.zeros((2, len(X))))
    index, index_val = list(range(len(X))), list(range(len(X_val)))
    for i in range(1, len(X) + 1):
        for _ in range(repeats):
            np.random.shuffle(index)  # 随机选取样本
            np.random.shuffle(index_val)
            a, b = index[:i], index_val[:i]
            theta = train(X[a], y[a], lam)
            J[0, i - 1] += cost(theta, X[a], y[a], 0) / repeats
            J[1, i - 1] += cost(theta, X_val[b], y_val[b], 0) / repeats
    return J[0], J[1]


def poly_features(x, degree):
    X = mat(np.ones((len(x), 1)))
    for i in range(1, degree + 1):
        X = np.concatenate((X, np.power(mat(x).T, i)), axis=1)
    return X


def normalize(X, like=None):
    # 特征缩放
    X = mat(X)
    ref = mat(X if like is None else like)[:, 1:]
    X[:, 1:] = (X[:, 1:] - ref.mean(0)) / ref.std(0, ddof=1)
    return X


def lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=True):
    J = mat(np.zeros((2, len(lambdas))))
    for i in range(len(lambdas)):
        theta = train(X, y, lambdas[i])
        lambd = lambdas[i] if penalized else 0
        J[0, i], J[1, i] = cost(theta, X, y, lambd), cost(theta, X_val, y_val, lambd)
    return J[0], J[1]


def best_lambda(X, y, X_val, y_val, lambdas, penalized=True):
    cv = lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized)[1].tolist()[0]
    return mat(lambdas)[0, cv.index(min(cv))]


def holdout_error(X, y, X_test, y_test, lam, penalized=True):
    return lambda_curve_errors(X, y, X_test, y_test, [lam], penalized)[1][0, 0]


def diagnose(train_error, val_error, acceptable):
    if not (train_error > acceptable or val_error > acceptable):
        return "good fit"
    return ["high bias", "high variance"][int(val_error > 2 * train_error)]


def remedies(diagnosis):
    过拟合 = {"more examples", "fewer features", "larger lambda"}
    欠拟合 = {"more features", "smaller lambda"}
    return {"high variance": 过拟合, "high bias": 欠拟合}.get(diagnosis, set())


def decompose(predictions, y_true, y_observed):
    P, f, Y = mat(predictions), mat(y_true), mat(y_observed)
    return np.power(Y - P, 2).mean(), np.power(P.mean(0) - f, 2).mean(), P.var(0).mean(), np.power(Y - f, 2).mean()


def features(x, x_other, degree):
    X = poly_features(x, degree)
    return normalize(X), normalize(poly_features(x_other, degree), X)


def bias_variance_by_degree(training_sets, x_test, y_true, degrees):
    result = mat(np.zeros((2, len(degrees))))
    for i, degree in enumerate(degrees):
        rows = []
        for x, y in training_sets:
            X, X_test = features(x, x_test, degree)
            rows.append((X_test * np.linalg.pinv(X) * mat(y).T).T)
        P = np.vstack(rows)
        result[0, i], result[1, i] = decompose(P, y_true, P)[1:3]
    return result[0], result[1]


def degree_curve_errors(x, y, x_val, y_val, degrees):
    J = mat(np.zeros((2, len(degrees))))
    for i, degree in enumerate(degrees):
        X, X_val = features(x, x_val, degree)
        J[0, i], J[1, i] = holdout_error(X, y, X, y, 0), holdout_error(X, y, X_val, y_val, 0)
    return J[0], J[1]


def get_pipe():
    return Pipeline([("sc", StandardScaler()), ("lr", LogisticRegression(solver="liblinear", random_state=1))])


def learning_curve_scores(X, y, train_sizes, cv=10):
    sizes, a, b = learning_curve(get_pipe(), X, y, train_sizes=mat(train_sizes).A1, cv=cv, n_jobs=1)
    return sizes, mat(a), mat(b)


def validation_curve_scores(X, y, Cs, cv=10):
    a, b = validation_curve(get_pipe(), X, y, param_name="lr__C", param_range=Cs, cv=cv)
    return mat(a), mat(b)


def best_setting(settings, val_scores):
    means = mat(val_scores).mean(1).A1
    return mat(settings)[0, np.flatnonzero(means + 1e-9 >= max(means))[0]]
