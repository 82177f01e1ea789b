"""All that is particular to regularised linear regression, bias and variance."""
