"""Work that follows no template: its functions are found, and presented to the same checks under our signatures.

`vocabulary` holds the names that authors use. `conventions` lists the ways in which a function might be called,
`adapter` calls it in one of them, `matching` picks the function and the way, and `plots` judges curves that exist
only as figures. `casting` puts these in order.
"""
