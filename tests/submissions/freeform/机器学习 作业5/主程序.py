import numpy as np
import scipy.io as scio
import matplotlib.pyplot as plt
import linearRegCostFunction as lrcf
import learningCurve as lc
import polyFeatures as pf
import featureNormalize as fn
import validationCurve as vc

plt.ion()
# ===== 第一部分：读取数据 =====
data = scio.loadmat('ex5data1.mat')
X, y = data['X'], data['y'].flatten()
Xval, yval = data['Xval'], data['yval'].flatten()
print('代价和梯度：', lrcf.linear_reg_cost_function(np.ones(2), np.c_[np.ones(12), X], y, 1))
input('按回车继续')

# ===== 第二部分：多项式回归 =====
lmd = 1
X_poly, mu, sigma = fn.feature_normalize(pf.poly_features(X, 5))
X_poly = np.c_[np.ones(12), X_poly]
X_poly_val = np.c_[np.ones(21), (pf.poly_features(Xval, 5) - mu) / sigma]
error_train, error_val = lc.learning_curve(X_poly, y, X_poly_val, yval, lmd)
plt.plot(np.arange(1, 13), error_train, np.arange(1, 13), error_val)
lambda_vec, error_train, error_val = vc.validation_curve(X_poly, y, X_poly_val, yval)
plt.figure()
plt.plot(lambda_vec, error_train, lambda_vec, error_val)
input('结束，按回车退出')
