import numpy as np
import matplotlib.pyplot as plt
from scipy.io import loadmat


def cost(X, y, theta, l=0):
    m = len(y)
    return ((X @ theta - y) ** 2).sum() / (2 * m) + l * (theta[1:] ** 2).sum() / (2 * m)


# no need for a gradient, there is a closed form
def normalEqn(X, y, l=0):
    L = np.eye(X.shape[1])
    L[0, 0] = 0
    return np.linalg.solve(X.T @ X + l * L, X.T @ y)


def learningCurve(X, y, Xval, yval, l):
    train, val = [], []
    for i in range(2, len(y) + 1):  # one example gives "Singular matrix"
        theta = normalEqn(X[:i], y[:i], l)
        train.append(cost(X[:i], y[:i], theta))
        val.append(cost(Xval, yval, theta))
    return train, val


def mapFeature(x, degree):
    return np.column_stack([x ** d for d in range(degree + 1)])


def scale(X, ref):
    out = X.astype(float)
    out[:, 1:] = (X[:, 1:] - ref[:, 1:].mean(axis=0)) / ref[:, 1:].std(axis=0, ddof=1)
    return out


def lambdaCurve(X, y, Xval, yval, ls):
    thetas = [normalEqn(X, y, l) for l in ls]
    return [cost(X, y, t) for t in thetas], [cost(Xval, yval, t) for t in thetas]


def main():
    d = loadmat('ex5data1.mat')
    x, y, xval, yval = (d[k].ravel() for k in ['X', 'y', 'Xval', 'yval'])
    print('cost', cost(mapFeature(x, 1), y, np.ones(2), 1))
    for curve in learningCurve(mapFeature(x, 1), y, mapFeature(xval, 1), yval, 0):
        plt.plot(range(2, 13), curve)
    plt.show()

    P = mapFeature(x, 8)
    ls = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
    train, val = lambdaCurve(scale(P, P), y, scale(mapFeature(xval, 8), P), yval, ls)
    plt.plot(ls, train, ls, val)
    plt.show()
    print('best lambda', ls[int(np.argmin(val))])


if __name__ == '__main__':
    main()
