"""The scheduler of `auto`: a world model of how a search goes, and an actor that learned in its dreams."""
