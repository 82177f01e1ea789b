def normalise(X):
    mu = X.mean(axis=0)
    sigma = X.std(axis=0)
    return mu, sigma, (X - mu) / sigma
