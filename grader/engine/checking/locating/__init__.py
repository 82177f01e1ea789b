"""Where a slip is, found by running changed copies of the function. There are two ways to it.

An edit is a small change with which the checks pass, and says what kind of slip it undoes. `kinds` lists those,
`edits` and the `repairs` make the copies, and `mending` searches them.

A departure is the first expression in whose place a right answer's value makes the checks pass, and says what the code
should have given. `quantities` has those values, and `departure` searches for the place.

`trial` runs the copies for both, `diagnosis` chooses between the two, and `telling` and `contrast` give the words.
"""
