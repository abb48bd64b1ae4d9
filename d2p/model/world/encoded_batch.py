"""A batch of problems as the model has read them, and real states turned into latent ones."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from d2p.budget import UNLIMITED, Budget
from d2p.engines.tableau.matrix import SMALL_CONNECTIONS, SMALL_TOKENS, Matrix
from d2p.engines.tableau.state import Role, State
from d2p.errors import LimitExceeded
from d2p.logic.terms import Literal, Term, renumber
from d2p.model.graph.matrix_graph import Graph, graph_of
from d2p.model.networks import Model
from d2p.model.world.distributions import Distribution, Gaussian
from d2p.model.world.latent import MAX_LITERAL_TOKENS, LatentSlot, LatentState, Layout, Memory, Rows
from d2p.model.world.layers import Packing, floats, take
from d2p.model.world.shapes import Trees, random_codes

MAX_SLOTS = 1024


class EncodedLiterals(NamedTuple):
    """Literals that went through the encoder together."""

    problems: list[int]
    literals: list[Literal]
    slots: list[LatentSlot]
    posterior: Distribution


def fits(state: State, longest: int = MAX_LITERAL_TOKENS) -> bool:
    """Whether the state is within the sizes that the model takes."""
    short = all(len(slot.literal.atom) <= longest for slot in state.slots)
    return short and len(state.slots) <= MAX_SLOTS


def matrix_fits(matrix: Matrix) -> bool:
    longest = max((len(literal.atom) for literal in matrix.literals), default=0)
    return matrix.is_small and 0 < longest <= MAX_LITERAL_TOKENS


class EncodedBatch:
    """With `rng`, symbols get fresh anonymous codes. With `noisy`, the VAEs' latents are sampled."""

    def __init__(
        self,
        model: Model,
        matrices: Sequence[Matrix],
        graphs: Sequence[Graph] | None = None,
        rng: np.random.Generator | None = None,
        noisy: bool = False,
        budget: Budget = UNLIMITED,
    ) -> None:
        if not all(map(matrix_fits, matrices)):
            raise LimitExceeded(
                f"the world model takes problems of 1 to {SMALL_TOKENS:,} symbols, "
                f"up to {SMALL_CONNECTIONS:,} connections, and literals of up to {MAX_LITERAL_TOKENS} symbols"
            )
        self.world, self.matrices, self.noisy, self.budget = model.world, matrices, noisy, budget
        self.price_head = model.structure.encoder()
        self.structure = self.price_head.encode(graphs or [graph_of(matrix) for matrix in matrices], budget)
        self.offers = self.price_head.offers(self.structure)
        # Only the prices train the structure encoder, so the fast search never pays for the rest.
        self.literal_vectors = self.structure.literals.detach()
        self.symbol_packing = Packing([len(matrix.arities) for matrix in matrices])
        self.literal_packing = Packing([matrix.first_start for matrix in matrices])
        self.problem_vectors = self.literal_packing.mean(self.literal_vectors)
        like = self.literal_vectors
        codes = [random_codes(len(m.arities), rng or np.random.default_rng(0)) for m in matrices]
        self.symbols = torch.cat([self.structure.symbols.detach(), floats(np.concatenate(codes), like)], 1)
        self.keys: list[list[int]] = [matrix.code.literals["key"].tolist() for matrix in matrices]
        self.memory = Memory(Rows(model.config.latent, like), Rows(model.config.width, like))
        self.clauses: dict[tuple[int, int], list[LatentSlot]] = {}
        self._arities: list[list[int]] = [matrix.arities.tolist() for matrix in matrices]
        self._seen: dict[tuple[int, Literal], LatentSlot] = {}

    def shape(self, problem: int, atom: Term) -> Term:
        arities = self._arities[problem]
        return tuple([token if token < 0 else arities[token] for token in atom])

    def remember(self, distribution: Distribution, trees: Trees) -> list[tuple[int, int]]:
        """Stores literals' likeliest token latents, and pooled embeddings. Returns where each one's are.

        A comparer that was trained on samples would take two symbols with close latents for one.
        """
        latents = self.world.codebook(distribution.draw(noisy=False))
        first_token = self.memory.tokens.append(latents)
        first_pooled = self.memory.pooled.append(self.world.summariser.pooled(latents, trees))
        starts = (first_token + trees.packing.starts).tolist()
        return [(start, first_pooled + index) for index, start in enumerate(starts)]

    def encode(self, problems: list[int], literals: list[Literal]) -> EncodedLiterals:
        shapes = [self.shape(p, literal.atom) for p, literal in zip(problems, literals, strict=True)]
        self.budget.check_time()
        trees = Trees(shapes)
        positive = np.array([literal.positive for literal in literals])
        tokens = self.symbol_rows(problems, literals)
        posterior = self.world.encoders.literals(self.symbols, tokens, positive, trees)
        places = self.remember(posterior, trees)
        slots = [LatentSlot(Role.GOAL, 0, -1, s, *place) for s, place in zip(shapes, places, strict=True)]
        return EncodedLiterals(problems, literals, slots, posterior)

    def drawn(self, codes: EncodedLiterals) -> Tensor:
        """The token latents that the VAE's decoder is trained and judged on, [tokens, latent]."""
        latents: Tensor = self.world.codebook(codes.posterior.draw(self.noisy))
        return latents

    def symbol_rows(self, problems: Sequence[int], literals: Sequence[Literal]) -> np.ndarray:
        """The literals' tokens end to end, each symbol as its row of `symbols`."""
        tokens = np.array([token for literal in literals for token in literal.atom])
        shift = np.repeat(self.symbol_packing.starts[problems], [len(lit.atom) for lit in literals])
        return np.where(tokens < 0, tokens, tokens + shift)

    def embed_clauses(self, wanted: Iterable[tuple[int, int]] | None = None) -> EncodedLiterals:
        """Embeds each (problem, clause), by default all. An action is one of these and an entry."""
        if wanted is None:
            wanted = [(p, c) for p, m in enumerate(self.matrices) for c in range(len(m.form.clauses))]
        spans = {(p, c): self.matrices[p].literals_of(c) for p, c in wanted}
        problems = [problem for (problem, _), span in spans.items() for _ in span]
        literals = [self.matrices[p].literals[i] for (p, _), span in spans.items() for i in span]
        literal_codes = self.encode(problems, literals)
        slots = iter(literal_codes.slots)
        for key, span in spans.items():
            self.clauses[key] = [next(slots)._replace(origin=origin) for origin in span]
        return literal_codes

    def encode_new_literals(self, problems: Sequence[int], states: Sequence[State]) -> EncodedLiterals | None:
        new = {
            (problem, local): None
            for problem, state in zip(problems, states, strict=True)
            for slot in state.slots
            if (problem, local := by_itself(slot.literal)) not in self._seen
        }
        if not new:
            return None
        literal_codes = self.encode([problem for problem, _ in new], [literal for _, literal in new])
        self._seen.update(zip(new, literal_codes.slots, strict=True))
        return literal_codes

    def observe(self, problems: Sequence[int], states: Sequence[State]) -> list[LatentState]:
        return self.observe_with_posterior(problems, states)[0]

    def observe_with_posterior(
        self, problems: Sequence[int], states: Sequence[State]
    ) -> tuple[list[LatentState], Distribution]:
        self.encode_new_literals(problems, states)
        layouts = []
        for problem, state in zip(problems, states, strict=True):
            slots = []
            for role, depth, origin, literal in state.slots:
                seen, shape = (self._seen[problem, by_itself(literal)], self.shape(problem, literal.atom))
                slots.append(LatentSlot(role, depth, origin, shape, seen.tokens, seen.pooled))
            layouts.append(Layout(problem, tuple(slots), bool(state.slots) or state.proved))
        encoder, recurrent = self.world.encoders.states, self.world.dynamics.recurrent
        if recurrent is None:
            return self.settle(encoder, layouts)
        rows, packing = self._attend(encoder, layouts)
        return recurrent.observe(layouts, take(rows, packing.starts), self.noisy)

    def settle(
        self, transformer: torch.nn.Module, layouts: Sequence[Layout], extra: Tensor | None = None
    ) -> tuple[list[LatentState], Distribution]:
        """Gives slots their Gaussian vectors, by the state encoder or by the dynamics."""
        rows, packing = self._attend(transformer, layouts, extra)
        vectors = (distribution := Gaussian.of(rows)).draw(self.noisy).split(packing.lengths.tolist())
        return [LatentState(*layout, own) for layout, own in zip(layouts, vectors, strict=True)], distribution

    def _attend(
        self, transformer: torch.nn.Module, layouts: Sequence[Layout], extra: Tensor | None = None
    ) -> tuple[Tensor, Packing]:
        self.budget.check_time()
        problems, all_slots, started = zip(*layouts, strict=True)
        slots = [slot for state in all_slots for slot in state]
        owners = np.repeat(problems, [len(state) for state in all_slots])
        origins = self.origin_vectors(owners, [slot.origin for slot in slots])
        contents = torch.cat([self.memory.pooled_of(slots), origins], 1)
        return transformer(all_slots, started, contents, take(self.problem_vectors, problems), extra)

    def origin_vectors(self, problems: Sequence[int] | np.ndarray, origins: Sequence[int]) -> Tensor:
        starts = self.literal_packing.starts[np.asarray(problems, int)]
        return take(self.literal_vectors, starts + np.asarray(origins, int))


def by_itself(literal: Literal) -> Literal:
    """The literal with its variables numbered by their first occurrence in it."""
    if min(literal.atom) >= 0:
        return literal
    return Literal(literal.positive, renumber(literal.atom, {}))
