"""Shows a page in Qt's Chromium. Each line of input is evaluated in it, and its value is printed as JSON."""

import json
import sys

from PyQt6.QtCore import QSocketNotifier, QUrl
from PyQt6.QtWebEngineCore import QWebEngineSettings
from PyQt6.QtWebEngineWidgets import QWebEngineView
from PyQt6.QtWidgets import QApplication


def evaluate() -> None:
    line = sys.stdin.readline()
    if line:
        view.page().runJavaScript(line, lambda value: print(json.dumps(value), flush=True))
    else:
        app.quit()


app = QApplication(sys.argv[:1])
view = QWebEngineView()
view.settings().setAttribute(QWebEngineSettings.WebAttribute.PlaybackRequiresUserGesture, False)
# Qt alone forbids a file every HTTP request. OBS and Chromium leave that to CORS.
view.settings().setAttribute(QWebEngineSettings.WebAttribute.LocalContentCanAccessRemoteUrls, True)
view.resize(820, 680)
notifier = QSocketNotifier(sys.stdin.fileno(), QSocketNotifier.Type.Read)
notifier.setEnabled(False)
notifier.activated.connect(evaluate)
view.loadFinished.connect(lambda: notifier.setEnabled(True))
view.load(QUrl(sys.argv[1]))
view.show()
app.exec()
