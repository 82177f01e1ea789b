def cost_function(X, y, theta, reg):
    """y and theta are columns; the result is 1 by 1."""
    d = X.dot(theta) - y
    return (d.T.dot(d) + reg * theta[1:].T.dot(theta[1:])) / (2 * len(y))
