import numpy as np
import pandas as pd
import matplotlib.pyplot as plt
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import learning_curve, train_test_split, validation_curve
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import LabelEncoder, StandardScaler

df = pd.read_csv('https://archive.ics.uci.edu/ml/machine-learning-databases/breast-cancer-wisconsin/wdbc.data',
                 header=None)
X = df.loc[:, 2:].values
y = LabelEncoder().fit_transform(df.loc[:, 1].values)  # 恶性M为1
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=0)
pipe_lr = Pipeline([('scl', StandardScaler()),
                    ('clf', LogisticRegression(penalty='l2', solver='liblinear', random_state=0))])

# 学习曲线
sizes, train_scores, test_scores = learning_curve(pipe_lr, X_train, y_train,
                                                  train_sizes=np.linspace(0.1, 1, 10), cv=10)
plt.plot(sizes, train_scores.mean(axis=1), 'bo-', sizes, test_scores.mean(axis=1), 'gs--')
plt.show()

# 验证曲线
param_range = [0.001, 0.01, 0.1, 1.0, 10.0, 100.0]
train_scores, test_scores = validation_curve(pipe_lr, X_train, y_train, param_name='clf__C',
                                             param_range=param_range, cv=10)
plt.semilogx(param_range, train_scores.mean(axis=1), 'bo-', param_range, test_scores.mean(axis=1), 'gs--')
plt.show()
print(test_scores.mean(axis=1))
