"""Streamlit's command line, as `d2p explore` starts it."""

from streamlit import net_util
from streamlit.web import cli


def distrust_outer_addresses() -> None:
    """Streamlit lets in pages from this machine's LAN and public addresses, and asks the internet for those
    when a foreign page knocks. No option turns that off.
    """
    net_util.get_internal_ip = net_util.get_external_ip = lambda: None  # type: ignore[assignment]


if __name__ == "__main__":
    distrust_outer_addresses()
    cli.main(prog_name="streamlit")
