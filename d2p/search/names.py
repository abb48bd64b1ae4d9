"""The planners' names and defaults, apart from their code so that `--help` needs no kernel."""

PLANNERS = {
    "auto": "the portfolio: path, priced and unguided search together",
    "paths": "path search over ground copies of the clauses, on the model's prices",
    "priced": "compiled search, on prices that the model sets once",
    "unguided": "compiled search with no model",
    "leancop": "leanCoP in SWI-Prolog",
    "greedy": "the actor's episodes, ε-greedy after the first",
    "mcts": "tree search with the actor and the critic",
    "dream": "tree search in the latent environment, replayed in the real one",
}
MAX_SIMULATIONS = 20_000  # A tree keeps every node, so this bounds its memory.
MAX_WORKERS = 256
