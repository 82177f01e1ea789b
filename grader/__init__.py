"""An autograder for regularised linear regression, learning curves and the bias-variance decomposition."""
