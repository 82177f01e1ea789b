"""The mistakes that are named. `table` lists them; `models` and `signs` are the words that it is written in."""
