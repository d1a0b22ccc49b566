"""A viser server that stays on this machine."""

from __future__ import annotations

import contextlib
import io

import viser

# viser has no setting for the title, nor for how much of a phone's screen its panel takes.
PAGE_SETTINGS = """<img hidden src="data:," onerror="document.title = 'agv_multitrailer'">
<style>[style*="max-height: 60%"] { max-height: 30% !important; }</style>"""


class _LocalServer(viser.ViserServer):
    def request_share_url(self, verbose: bool = True) -> None:
        """viser would open a tunnel to a public relay for any client that asks."""


def start_server(port: int) -> viser.ViserServer:
    with contextlib.redirect_stdout(io.StringIO()):  # its banner; the node logs the address
        server = _LocalServer(host="127.0.0.1", port=port, label="agv_multitrailer", verbose=False)
    server.gui.configure_theme(
        control_layout="fixed",
        dark_mode=True,
        show_logo=False,
        show_share_button=False,
        brand_color=(70, 130, 220),
    )
    server.gui.add_html(PAGE_SETTINGS)
    return server


def stop_server(server: viser.ViserServer) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        server.stop()
