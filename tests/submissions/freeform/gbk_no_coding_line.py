# 机器学习练习5：正则化线性回归
import numpy as np
import scipy.io as scio
import scipy.optimize as op
import matplotlib.pyplot as plt


# 代价函数，同时返回梯度
def linearRegCostFunction(theta, X, y, lmd):
    m = y.size
    error = X.dot(theta) - y
    J = (error.dot(error) + lmd * theta[1:].dot(theta[1:])) / (2 * m)
    grad = X.T.dot(error) / m
    grad[1:] += lmd / m * theta[1:]
    return J, grad


def trainLinearReg(X, y, lmd):
    return op.minimize(linearRegCostFunction, np.zeros(X.shape[1]), (X, y, lmd), 'TNC', jac=True).x


# 学习曲线
def learningCurve(X, y, Xval, yval, lmd):
    m = y.size
    error_train, error_val = np.zeros(m), np.zeros(m)
    for i in range(m):
        theta = trainLinearReg(X[:i + 1], y[:i + 1], lmd)
        error_train[i] = linearRegCostFunction(theta, X[:i + 1], y[:i + 1], 0)[0]
        error_val[i] = linearRegCostFunction(theta, Xval, yval, 0)[0]
    return error_train, error_val


# 多项式特征
def polyFeatures(X, p):
    return X.reshape(-1, 1) ** np.arange(1, p + 1)


# 特征归一化
def featureNormalize(X):
    mu = X.mean(0)
    sigma = X.std(0, ddof=1)
    return (X - mu) / sigma, mu, sigma


def validationCurve(X, y, Xval, yval):
    lambda_vec = np.array([0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10])
    error_train, error_val = [], []
    for lmd in lambda_vec:
        theta = trainLinearReg(X, y, lmd)
        error_train.append(linearRegCostFunction(theta, X, y, 0)[0])
        error_val.append(linearRegCostFunction(theta, Xval, yval, 0)[0])
    return lambda_vec, error_train, error_val


print('正在加载数据……')
data = scio.loadmat(r'D:\机器学习\ex5\ex5data1.mat')
y, yval = data['y'].flatten(), data['yval'].flatten()
X, mu, sigma = featureNormalize(polyFeatures(data['X'], 8))
X = np.c_[np.ones(12), X]
Xval = np.c_[np.ones(21), (polyFeatures(data['Xval'], 8) - mu) / sigma]
for e in learningCurve(X, y, Xval, yval, 1):
    plt.plot(range(1, 13), e)
plt.title('学习曲线')
plt.show()
input('程序暂停，按回车键继续')
lambda_vec, error_train, error_val = validationCurve(X, y, Xval, yval)
print('最佳参数：', lambda_vec[np.argmin(error_val)])
