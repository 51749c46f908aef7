"""A self-contained HTML page: no script, and nothing to fetch."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterable, Mapping
from html import escape

from matplotlib.figure import Figure
from PIL import Image

from face_behaviour.files.atomic import replacing
from face_behaviour.files.text import PathLike

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #182226; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #d5dfe2; }
table { border-collapse: collapse; margin: 0 2.5rem 1rem 0; display: inline-table; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .7rem; text-align: right; border-bottom: 1px solid #e8f0f2; }
th:first-child { text-align: left; }
figure { display: inline-block; margin: 0 .4rem .6rem 0; text-align: center; vertical-align: top; }
figcaption { font-size: .75rem; color: #55666c; max-width: 9rem; overflow-wrap: anywhere; }
img { max-width: 100%; border-radius: 6px; }
"""  # noqa: E501


class Page:
    """Collects parts in order. All text is escaped here."""

    def __init__(self, title: str) -> None:
        self._title = escape(title)
        self._parts = [f"<h1>{self._title}</h1>"]

    def text(self, text: str, tag: str = "p") -> None:
        """Add a paragraph, or a heading."""
        self._parts.append(f"<{tag}>{escape(text)}</{tag}>")

    def bullets(self, lines: Iterable[str]) -> None:
        """Add a list."""
        self._parts.append(f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>")

    def table(self, corner: str, rows: Mapping[str, Mapping[str, float | str]]) -> None:
        """Add a table of named rows, which all have the same columns."""
        columns = [corner, *(name.replace("_", " ") for name in next(iter(rows.values()), {}))]
        lines = ["".join(f"<th>{escape(name)}</th>" for name in columns)]
        for name, row in rows.items():
            cells = (escape(v) if isinstance(v, str) else f"{round(v, 3):g}" for v in row.values())
            lines.append(f"<th>{escape(name)}</th>" + "".join(f"<td>{cell}</td>" for cell in cells))
        self._parts.append(f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>")

    def picture(self, picture: Image.Image, caption: str) -> None:
        """Add a small picture, beside the one before it."""
        stream = io.BytesIO()
        picture.quantize(128).save(stream, "PNG")
        image = _image(stream, caption)
        self._parts.append(f"<figure>{image}<figcaption>{escape(caption)}</figcaption></figure>")

    def plot(self, figure: Figure, description: str) -> None:
        """Add a plot as wide as the page."""
        stream = io.BytesIO()
        figure.savefig(stream, format="png", dpi=110)
        self._parts.append(f"<p>{_image(stream, description)}</p>")

    def save(self, path: PathLike) -> None:
        """Write the page."""
        head = f'<meta charset="utf-8"><title>{self._title}</title><style>{_STYLE}</style>'
        with replacing(path) as stream:
            stream.write(
                "\n".join(['<!doctype html><html lang="en">', head, *self._parts]).encode()
            )


def literal(text: str) -> str:
    """Text for a plot. Matplotlib would read what stands between dollar signs as mathematics."""
    return text.replace("$", r"\$")


def _image(png: io.BytesIO, description: str) -> str:
    data = base64.b64encode(png.getvalue()).decode()
    return f'<img alt="{escape(description)}" src="data:image/png;base64,{data}">'
