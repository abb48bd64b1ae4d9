"""From latents back to literals. Decoding runs free, and knows arities, so its output is well formed."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from d2p.logic.terms import Literal
from d2p.model.world.contents import CELLS, PLACES, ContentDecoder, cells_of
from d2p.model.world.distributions import Gaussian
from d2p.model.world.embedders import Decoder
from d2p.model.world.encoded_batch import EncodedBatch, EncodedLiterals
from d2p.model.world.latent import LatentSlot, LatentState
from d2p.model.world.layers import MASKED, Packing, floats, take
from d2p.model.world.shapes import variable_codes

_FEWEST_VARIABLES = 16


def reconstruction_loss(
    encoded: EncodedBatch,
    decoder: Decoder | ContentDecoder,
    latents: Tensor,
    problems: Sequence[int],
    literals: Sequence[Literal],
) -> Tensor:
    """Nats per token. latents: [tokens, inputs]."""
    packing = Packing([len(literal.atom) for literal in literals])
    tokens = encoded.symbol_rows(problems, literals)
    variables = max(_FEWEST_VARIABLES, -int(tokens.min()))
    logits, signs = decoder(latents, encoded.symbols, floats(variable_codes(variables), latents))
    foreign = np.arange(len(encoded.matrices))[:, None] != encoded.symbol_packing.owner
    masks = floats(MASKED * np.pad(foreign, ((0, 0), (0, variables))), latents)
    logits = logits + take(masks, np.asarray(problems)[packing.owner])
    targets = torch.as_tensor(np.where(tokens < 0, len(encoded.symbols) + ~tokens, tokens))
    positive = floats([literal.positive for literal in literals], latents)
    sign_loss = functional.binary_cross_entropy_with_logits(take(signs, packing.starts), positive)
    return functional.cross_entropy(logits, targets.to(logits.device)) + 0.2 * sign_loss


def decode(
    encoded: EncodedBatch, problem: int, slots: Sequence[LatentSlot], as_clause: bool = False
) -> list[Literal]:
    """Reads the slots' token latents alone. In a clause, variables are numbered across literals."""
    packing = Packing([len(slot.shape) for slot in slots])
    return read_literals(
        encoded, problem, encoded.world.decoder, encoded.memory.tokens_of(slots), packing, as_clause
    )


def decode_drawn(encoded: EncodedBatch, codes: EncodedLiterals, as_clause: bool = False) -> list[Literal]:
    """As `decode`, through the VAE's noise. The literals are of one problem."""
    packing, decoder = Packing([len(slot.shape) for slot in codes.slots]), encoded.world.decoder
    return read_literals(encoded, codes.problems[0], decoder, encoded.drawn(codes), packing, as_clause)


def slot_contents(encoded: EncodedBatch, slots: Sequence[LatentSlot]) -> tuple[Tensor, Gaussian | None]:
    """The cells that the literals reach into, [cells, latent], and their posterior if the model has any."""
    tokens, encoder = Packing([len(slot.shape) for slot in slots]), encoded.world.encoders.states.cells
    latents = encoded.memory.tokens_of(slots)
    if encoder is None:
        return latents.new_zeros(len(cells_of(tokens).owner), latents.shape[1]), None
    posterior: Gaussian = encoder(latents, tokens)
    return posterior.draw(encoded.noisy), posterior


def state_latent(encoded: EncodedBatch, state: LatentState) -> Tensor:
    """All that the state VAE gives a real state's slots: [slots, 1 + CELLS, latent]."""
    contents, posterior = slot_contents(encoded, state.slots)
    cells = cells_of(Packing([len(slot.shape) for slot in state.slots]))
    table = contents.new_zeros(len(state.slots), CELLS, contents.shape[1])
    if encoded.noisy and posterior is not None:
        table.normal_()
    table[cells.owner, cells.position] = contents
    return torch.cat([state.vectors[1:, None], table], 1)


def decode_state_latent(encoded: EncodedBatch, problem: int, latent: Tensor) -> list[Literal]:
    """Reads a `state_latent` alone. Each literal has its variables numbered by itself."""
    decoder = encoded.world.state_decoder
    queries = decoder.queries(latent[:, 0], latent[:, 1:].flatten(0, 1), Packing([CELLS] * len(latent)))
    return read_literals(encoded, problem, decoder, queries, Packing([PLACES] * len(latent)))


def summarise(encoded: EncodedBatch, slots: Sequence[LatentSlot]) -> Tensor:
    packing = Packing([len(slot.shape) for slot in slots])
    memory = encoded.memory
    return encoded.world.summariser.summaries(memory.tokens_of(slots), memory.pooled_of(slots), packing)


def decode_summaries(encoded: EncodedBatch, problem: int, summaries: Tensor) -> list[Literal]:
    """Reads summaries alone: a literal ends where its arities say."""
    packing = Packing([encoded.world.summariser.places] * len(summaries))
    unfolded = encoded.world.summariser.unfold(summaries, packing)
    return read_literals(encoded, problem, encoded.world.summary_decoder, unfolded, packing)


@torch.no_grad()
def read_literals(
    encoded: EncodedBatch,
    problem: int,
    decoder: Decoder | ContentDecoder,
    latents: Tensor,
    packing: Packing,
    as_clause: bool = False,
) -> list[Literal]:
    signature = encoded.matrices[problem].signature
    first, count = encoded.symbol_packing.starts[problem], len(signature.symbols)
    variables = len(packing.owner) if as_clause else int(packing.lengths.max(initial=1))
    codes = floats(variable_codes(1 << variables.bit_length()), latents)
    logits, signs = (
        part.cpu().numpy() for part in decoder(latents, encoded.symbols[first : first + count], codes)
    )
    arities = np.pad(encoded.matrices[problem].arities, (0, len(codes)))
    is_predicate = np.pad([symbol.is_predicate for symbol in signature.symbols], (0, len(codes)))
    logits[(packing.position == 0)[:, None] != is_predicate] = -np.inf

    literals, seen = [], 0
    for start, length in zip(packing.starts.tolist(), packing.lengths.tolist(), strict=True):
        atom, missing, seen = list[int](), 1, seen if as_clause else 0
        while missing:
            allowed = count + seen + 1
            room = length - len(atom) - missing
            choice = int(
                np.where(arities[:allowed] <= room, logits[start + len(atom), :allowed], -np.inf).argmax()
            )
            atom.append(choice if choice < count else ~(choice - count))
            missing, seen = missing + int(arities[choice]) - 1, max(seen, choice - count + 1)
        literals.append(Literal(bool(signs[start] > 0), tuple(atom)))
    return literals
