"""d2p convert."""

from d2p.cli.arguments import PROBLEM_HELP, Commands, Options, add_command
from d2p.cli.proving import read_problem, standard_input
from d2p.logic import converting


def register(commands: Commands) -> None:
    add_command(commands, "convert", convert).add_argument("file", metavar="FILE", help=PROBLEM_HELP)


def convert(options: Options) -> None:
    """Print a problem as TPTP, which shows how it was understood."""
    print(converting.convert(read_problem(options.file, standard_input(options.file))))
