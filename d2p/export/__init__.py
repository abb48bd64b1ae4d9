"""A checked proof as a picture, as LaTeX, and as a page that replays it."""
