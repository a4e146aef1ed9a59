"""Addresses that leave the app. They never come from a request, whose Host header anyone can forge."""

from __future__ import annotations

import re
from typing import Any
from urllib.parse import urljoin, urlsplit

from flask import Flask, has_request_context, url_for
from werkzeug.routing import BuildError


class Links:
    """`blueprint` is the name under which the intakes are registered."""

    def __init__(self, app: Flask, blueprint: str, public_url: str | None) -> None:
        self._app, self.blueprint, config = app, blueprint, app.config
        named = f"{config['PREFERRED_URL_SCHEME']}://{config['SERVER_NAME']}{config['APPLICATION_ROOT']}"
        self.root = public_url or (named if config["SERVER_NAME"] else None)

    def in_full(self, text: str) -> str:
        """A developer's link such as "terms (/terms)", made to work away from the site."""
        root = self.root
        return re.sub(r"(?<= \()/(?!/)", urljoin(root, "/"), text) if root else text

    def path_for(self, endpoint: str, **values: Any) -> str:
        """One of our addresses without the host, for the app's own pages."""
        if has_request_context():
            return url_for(self.blueprint + endpoint, **values)
        routes = self._app.url_map.bind("", self._app.config["APPLICATION_ROOT"])
        return routes.build(self.blueprint + endpoint, values)

    def url_for(self, endpoint: str, **values: Any) -> str | None:
        """None if the app has not said where it is. An endpoint such as ".console.thread" is one of ours."""
        if not self.root:
            return None
        root, ours = urlsplit(self.root), endpoint.startswith(".")
        routes = self._app.url_map.bind(root.netloc, root.path or "/", url_scheme=root.scheme)
        values = {name: value for name, value in values.items() if name != "_external"}
        try:
            return routes.build(self.blueprint + endpoint if ours else endpoint, values, force_external=True)
        except BuildError:
            if ours:  # the app's prefix has a variable, which only a request could fill
                return None
            raise
