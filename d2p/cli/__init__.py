"""The `d2p` command. Each command imports what it needs when it runs, so that starting stays quick."""
