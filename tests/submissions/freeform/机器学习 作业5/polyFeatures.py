import numpy as np


def poly_features(X, p):
    # 每一列是X的一个幂
    return np.column_stack([X.flatten() ** i for i in range(1, p)])
