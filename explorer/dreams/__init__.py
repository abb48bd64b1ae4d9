"""The two views of the Dreams page."""
