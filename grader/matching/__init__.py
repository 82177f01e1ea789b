"""Work that follows no template: its functions are found, and presented to the same checks under our signatures.

`vocabulary` holds the names that authors use. `conventions` lists the ways in which a function might be called,
`adapter` calls it in one of them, `probing` finds the best way and `matching` the best function. `plots` reads curves
that exist only as figures. `search` gathers all that evidence, `casting` weighs it, and `rulings` words the outcome.
"""
