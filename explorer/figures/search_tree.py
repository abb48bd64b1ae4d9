"""An MCTS tree: a node's size shows its visits, and its colour its value."""

import networkx as nx
import plotly.graph_objects as go

from d2p.calculus.matrix import Matrix
from d2p.search.mcts import Node, TreeSearch
from explorer.figures.common import AMBER, GREEN, GREY, RED, label, lines, styled, tree_layout


def search_tree_figure(search: TreeSearch, matrix: Matrix) -> go.Figure:
    """Each marker's `customdata` is its index in `search.nodes()`."""
    nodes, tree = search.nodes(), nx.DiGraph()
    tree.add_node(search.root)
    tree.add_edges_from((node.parent, node) for node in nodes[1:])
    places = tree_layout(tree, search.root, dict.fromkeys(nodes, 1.0))
    figure = go.Figure(lines([[places[a], places[b]] for a, b in tree.edges], color=GREY, width=1))
    best = search.proof or search.main_line()
    path = [places[node] for node in search.along(best)]
    figure.add_trace(
        lines(
            [path],
            "proof" if search.proof else "most visited line",
            color=GREEN if search.proof else AMBER,
            width=4,
        )
    )

    scale = {"colorscale": "Viridis", "cmin": 0, "cmax": 1, "colorbar": {"title": "value", "thickness": 10}}
    for kind in ("open", "dead end", "proved"):
        members = {index: node for index, node in enumerate(nodes) if _kind(node) == kind}
        sizes = [7 + 20 * (node.visits / search.root.visits) ** 0.5 for node in members.values()]
        looks = {
            "open": {"color": [node.value for node in members.values()], "size": sizes, **scale},
            "dead end": {"color": RED, "symbol": "x", "size": 8},
            "proved": {"color": GREEN, "symbol": "star", "size": 18},
        }
        figure.add_scatter(
            x=[places[node][0] for node in members.values()],
            y=[places[node][1] for node in members.values()],
            customdata=[[index] for index in members],
            name=kind,
            mode="markers",
            marker=looks[kind] | {"opacity": 1},
            hovertext=[_story(node, matrix) for node in members.values()],
            hoverinfo="text",
        )
    return styled(figure, 520).update_yaxes(autorange="reversed")


def _kind(node: Node) -> str:
    return "proved" if node.leaf and node.leaf.proved else "open" if node.children else "dead end"


def _story(node: Node, matrix: Matrix) -> str:
    action = matrix.describe(node.action) if node.parent else "the empty tableau"
    return f"{label(action)}<br>{node.visits} visits, value {node.value:.2f}, prior {node.prior:.2f}"
