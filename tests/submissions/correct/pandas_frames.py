"""Series and DataFrames with meaningful labels, so a result's index seldom starts at 0."""

import numpy as np
import pandas as pd
from scipy import linalg
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import learning_curve, validation_curve
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler


def frame(values, index=None):
    return pd.DataFrame(np.array(values, dtype=float), index=index).add_prefix("f")


def weights(values):
    return pd.Series(np.array(values, dtype=float), name="theta").add_prefix("f")


def cost(theta, X, y, lam):
    theta = np.asarray(theta)
    residuals = pd.Series(np.asarray(X) @ theta - np.asarray(y))
    return (residuals.pow(2).sum() + lam * np.square(theta[1:]).sum()) / (2 * residuals.size)


def gradient(theta, X, y, lam):
    df, w = frame(X), weights(theta)
    return df.mul(df.dot(w) - y, axis=0).mean() + w.where(w.index != "f0", 0) * lam / len(df)


def ridge(X, y, lam):
    X = np.asarray(X, dtype=float)
    extra = np.identity(X.shape[1])[1:] * lam**0.5
    return linalg.lstsq(np.r_[X, extra], np.r_[np.asarray(y), np.zeros(len(extra))], cond=1e-13)[0]


def train(X, y, lam):
    return weights(ridge(X, y, lam))


def record(X, y, X_val, y_val, lam, penalty=0):
    theta = ridge(X, y, lam)
    return {"train": cost(theta, X, y, penalty), "val": cost(theta, X_val, y_val, penalty)}


def learning_curve_errors(X, y, X_val, y_val, lam):
    sizes = pd.RangeIndex(1, len(y) + 1, name="examples")
    df = pd.DataFrame([record(X[:i], y[:i], X_val, y_val, lam) for i in sizes], index=sizes)
    return df["train"], df["val"]


def random_learning_curve_errors(X, y, X_val, y_val, lam, repeats=50, seed=None):
    state = np.random.RandomState(seed)
    training, validation = frame(X).assign(y=y), frame(X_val).assign(y=y_val)
    rows = []
    for size in list(range(1, len(y) + 1)) * repeats:
        a = training.sample(size, random_state=state).to_numpy()
        b = validation.sample(size, random_state=state).to_numpy()
        rows.append({"examples": size} | record(a[:, :-1], a[:, -1], b[:, :-1], b[:, -1], lam))
    means = pd.DataFrame(rows).groupby("examples").mean()
    return means["train"], means["val"]


def poly_features(x, degree):
    return pd.DataFrame({f"f{p}": pd.Series(x, dtype=float) ** p for p in range(degree + 1)})


def normalize(X, like=None):
    df, ref = frame(X), frame(X if like is None else like)
    return df.apply(lambda c: c if c.name == "f0" else (c - ref[c.name].mean()) / ref[c.name].std())


def lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=True):
    rows = [record(X, y, X_val, y_val, lam, lam if penalized else 0) for lam in lambdas]
    df = pd.DataFrame(rows, index=pd.Index([float(lam) for lam in lambdas], name="lambda"))
    return df["train"], df["val"]


def best_lambda(X, y, X_val, y_val, lambdas, penalized=True):
    return lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized)[1].idxmin()


def holdout_error(X, y, X_test, y_test, lam, penalized=True):
    return lambda_curve_errors(X, y, X_test, y_test, [lam], penalized)[1].iloc[0]


def diagnose(train_error, val_error, acceptable):
    fine = pd.Series([train_error, val_error]).le(acceptable).all()
    return pd.Series({"good fit": fine, "high variance": val_error > 2 * train_error, "high bias": True}).idxmax()


ADVICE = pd.DataFrame(
    {
        "problem": ["high variance"] * 3 + ["high bias"] * 2,
        "remedy": ["more examples", "fewer features", "larger lambda", "more features", "smaller lambda"],
    }
)


def remedies(diagnosis):
    return set(ADVICE.loc[ADVICE.problem == diagnosis, "remedy"])


def decompose(predictions, y_true, y_observed):
    pred, seen, truth = frame(predictions), frame(y_observed), weights(y_true)
    table = pd.DataFrame(
        {
            "error": seen.sub(pred).pow(2).mean(),
            "bias2": pred.mean().sub(truth).pow(2),
            "variance": pred.var(ddof=0),
            "noise": seen.sub(truth).pow(2).mean(),
        }
    )
    return tuple(table.mean())


def bias_variance_by_degree(training_sets, x_test, y_true, degrees):
    rows = []
    for degree in degrees:
        pred = [np.polynomial.Chebyshev.fit(x, y, degree)(x_test) for x, y in training_sets]
        rows.append(decompose(pred, y_true, pred))
    df = pd.DataFrame(rows, index=list(degrees), columns=["error", "bias2", "variance", "noise"])
    return df.bias2, df.variance


def degree_curve_errors(x, y, x_val, y_val, degrees):
    rows = []
    for degree in degrees:
        raw = poly_features(x, degree)
        rows.append(record(normalize(raw), y, normalize(poly_features(x_val, degree), like=raw), y_val, 0))
    df = pd.DataFrame(rows, index=list(degrees))
    return df["train"], df["val"]


def classifier():
    return Pipeline([("scale", StandardScaler()), ("logit", LogisticRegression(solver="liblinear"))])


def learning_curve_scores(X, y, train_sizes, cv=10):
    fractions = pd.Series(train_sizes, dtype=float).tolist()
    sizes, *scores = learning_curve(classifier(), frame(X), pd.Series(y), train_sizes=fractions, cv=cv)
    return pd.Series(sizes), frame(scores[0], sizes), frame(scores[1], sizes)


def validation_curve_scores(X, y, Cs, cv=10):
    scores = validation_curve(classifier(), frame(X), pd.Series(y), param_name="logit__C", param_range=Cs, cv=cv)
    return frame(scores[0], list(Cs)), frame(scores[1], list(Cs))


def best_setting(settings, val_scores):
    means = frame(val_scores, [float(s) for s in settings]).mean(axis="columns")
    return means[means >= means.max() - 1e-9].index[0]
