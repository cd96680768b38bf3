"""Open the app's pages without a browser."""

import json
import time

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from lab.dashboard import tasks
from lab.dashboard.frame import view
from lab.storage.paths import bundled

# The app has no custom components. Each visit would spend half of its time searching the installed packages for some.
BidiComponentManager.discover_and_register_components = lambda *_, **__: None


def visit(name, **address):
    """The page may refuse something, but it must not crash."""
    app = AppTest.from_file(bundled("app.py"), default_timeout=300)
    app.switch_page(str(view(name)))
    app.query_params.update(address)
    app.run()
    assert not [(error.value, error.stack_trace) for error in app.exception], (name, address)
    return app


def open_page(name, **address):
    app = visit(name, **address)
    assert not [error.value for error in app.error]
    return app


def text_of(elements):
    """As the user reads them, without Markdown's escapes."""
    return " ".join(element.value for element in elements).replace("\\", "")


def charts(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def traces(app):
    return [trace.get("name") for trace in charts(app)[0]["data"]]


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception and not [error.value for error in app.error]
    return app


def finish_task():
    deadline = time.monotonic() + 300  # against a hang
    while tasks.channel.is_busy():
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return tasks.channel.status()
