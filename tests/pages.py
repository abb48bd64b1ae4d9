"""Drawing the explorer's pages without a browser."""

import json
from urllib.parse import parse_qsl

from streamlit.testing.v1 import AppTest

from d2p.paths import ROOT


def app_at(**query):
    app = AppTest.from_file(str(ROOT / "explorer" / "app.py"), default_timeout=120)
    app.query_params.update(query)
    app.session_state["seconds"] = 0.1
    return app


def drawn(app):
    """Draws the page until no job is under way, and returns its words."""
    while any(button.label == "Cancel" for button in app.run().button):
        pass
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


def click(app, label):
    next(button for button in app.button if button.label == label).click()
    return drawn(app)


def address_of(app):
    """The query that the browser would show."""
    query = f"{app.session_state['place'].query()}&tab={app.session_state['tab']}"
    return dict(parse_qsl(query)) | {"step": str(app.session_state["place"].step)}


def on_page(page, **query):
    app = app_at(**query)
    drawn(app)
    drawn(app.switch_page(f"screens/{page}.py"))
    return app


def shown_by(app, component):
    """The data of each of the browser's components of that name."""
    protos = [element.proto for element in app.get("bidi_component")]
    return [
        json.loads(one.json or one.mixed.json) for one in protos if one.component_name == f"d2p_{component}"
    ]
