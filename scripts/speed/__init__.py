"""`make bench`: every feature through each interface, and the explorer's answer to each kind of click."""
