import sys
import numpy as np
import scipy.io as spio
import scipy.optimize as spo
import matplotlib.pyplot as plt

sys.path.append('..')
mat = spio.loadmat('machine-learning-ex5/ex5/ex5data1.mat')
y = mat['y'].ravel()
yval = mat['yval'].ravel()

def withBias(X):
    return np.column_stack((np.ones(len(X)), X))

def objective(theta, lambd, X, y):
    return (np.sum((withBias(X).dot(theta) - y)**2) + lambd*np.sum(theta[1:]**2)) / (2.0*len(y))

def slope(theta, lambd, X, y):
    A = withBias(X)
    return (A.T.dot(A.dot(theta) - y) + lambd*np.hstack(([0], theta[1:]))) / len(y)

def drawLearning(X, Xval, lambd):
    a, b = [], []
    for n in range(1, len(y) + 1):
        t = spo.fmin_bfgs(objective, theta, slope, args=(lambd, X[:n], y[:n]), disp=0)
        a.append(objective(t, 0, X[:n], y[:n]))
        b.append(objective(t, 0, Xval, yval))
    plt.plot(range(1, len(y) + 1), a, 'b', label='Train')
    plt.plot(range(1, len(y) + 1), b, 'g', label='Cross Validation')
    plt.legend()
    plt.show()

def drawValidation(X, Xval):
    grid = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
    a, b = [], []
    for lambd in grid:
        t = spo.fmin_bfgs(objective, theta, slope, args=(lambd, X, y), disp=0)
        a.append(objective(t, lambd, X, y))
        b.append(objective(t, lambd, Xval, yval))
    plt.plot(grid, a, 'b', label='Train')
    plt.plot(grid, b, 'g', label='Cross Validation')
    plt.legend()
    plt.show()

def powers(X, p=8):
    return np.cumprod(np.repeat(X, p, axis=1), axis=1)

def zscore(X):
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)

theta = np.ones(2)
print(objective(theta, 1, mat['X'], y), slope(theta, 1, mat['X'], y))
drawLearning(mat['X'], mat['Xval'], 0)
input('Press enter for the polynomial part')

theta = np.ones(9)
X, Xval = zscore(powers(mat['X'])), zscore(powers(mat['Xval']))
drawLearning(X, Xval, 1)
drawValidation(X, Xval)
sys.exit(0)
