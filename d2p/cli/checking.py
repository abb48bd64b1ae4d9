"""d2p check."""

from collections import Counter
from pathlib import Path

from d2p.cli.arguments import PROBLEM_HELP, SET_HELP, Commands, Options, add_command, announce_compilation
from d2p.cli.proving import read_problem, standard_input
from d2p.errors import InputError, ProofRejected
from d2p.logic.notation import printable
from d2p.logic.problem import Problem, read_file

RIGHT_COUNTERMODEL = 3  # Not 0, so that `prove | check` fails unless there is a proof.
_ABOUT_EXIT = f"""The exit status is 0 for a right proof, {RIGHT_COUNTERMODEL} for a right countermodel,
and 1 for anything else. For a result file it is 0 unless a line fails."""


def register(commands: Commands) -> None:
    parser = add_command(commands, "check", check)
    parser.epilog, add = _ABOUT_EXIT, parser.add_argument
    add("problem", metavar="PROBLEM", help=f"{PROBLEM_HELP}; or, alone, a file that `d2p eval` wrote")
    add("proof", metavar="PROOF", nargs="?", help="what `d2p prove` printed; - is standard input")
    add("--set", help=f"where a result file's problems are, if they have moved: {SET_HELP}")


def check(options: Options) -> int:
    """Check a printed proof or countermodel against its problem, or every line of a result file."""
    if options.proof is None:
        return _check_results(options.problem, options.set)
    if options.set is not None:
        raise InputError("--set goes with a result file, not with a problem and its proof")
    if options.problem == options.proof == "-":
        raise InputError("only one of the problem and the proof can come from standard input")
    problem = read_problem(options.problem, standard_input(options.problem))
    typed = standard_input(options.proof)
    return _check_printed(problem, read_file(Path(options.proof)) if typed is None else typed)


def _check_printed(problem: Problem, text: str) -> int:
    from d2p.proof.countermodels.printed import check_printed_model, is_printed_model, status_shown
    from d2p.proof.reading import check_printed
    from d2p.proof.steering import steering_of

    is_model = is_printed_model(text)
    try:
        if is_model:
            world = check_printed_model(problem, text)
            sizes = ", ".join(map(str, world.sizes.values()))
            domains = (
                f"domains of sizes {sizes} show"
                if len(world.sizes) > 1
                else f"a domain of size {world.size} shows"
            )
            print(f"The countermodel is right: {domains} {status_shown(problem)}.")
            return RIGHT_COUNTERMODEL
        proof = check_printed(problem, text)
    except ProofRejected as error:
        raise ProofRejected(f"{'countermodel' if is_model else 'proof'} rejected: {error}") from None
    proposed = steering_of(proof.form.problem).proposed
    size = proof.size + sum(lemma.proof.size for lemma in proposed)
    steps = f"{size} steps show" if size > 1 else "1 step shows"
    shown = ", ".join(lemma.name for lemma in proposed) + ", and then " * bool(proposed)
    print(f"The proof is right: {steps} {printable(shown)}{proof.status}.")
    return 0


def _check_results(file: str, set_name: str | None) -> int:
    from d2p.measure.results import results_by_line

    typed = standard_input(file)
    try:
        if not (
            records := results_by_line(Path(file).read_bytes() if typed is None else typed.encode(), file)
        ):
            raise InputError(f"{file} holds no results")
    except (InputError, OSError) as error:
        cause = f"cannot read {file}: {error.strerror}" if isinstance(error, OSError) else error
        raise InputError(f"{cause}. To check one proof, give its problem and the proof") from None
    announce_compilation()
    from d2p.data.sets import open_set
    from d2p.measure.verification import checked_lines

    counts = Counter[str]()
    for number, name, evidence, fault in checked_lines(records, open_set(set_name) if set_name else None):
        counts["failed" if fault else evidence] += 1
        if fault:
            print(printable(f"line {number}, {name}: {fault}"), flush=True)
    right = f"proofs {counts['proof']:,}, countermodels {counts['countermodel']:,}"
    unchecked = f" Satisfiable with no model to check: {counts['']:,}." * bool(counts[""])
    print(f"Lines: {len(records):,}. Right: {right}. Failed: {counts['failed']:,}.{unchecked}")
    return int(counts["failed"] > 0)
