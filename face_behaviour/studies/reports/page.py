"""Builds a self-contained HTML page, with no script and nothing to fetch."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterable, Sequence
from html import escape

from PIL import Image

from face_behaviour.files.atomic import replacing
from face_behaviour.files.text import PathLike

_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 15px/1.5 system-ui, sans-serif; color: #182226; background: #f4f7f8; max-width: 72rem;
  margin: 2rem auto; padding: 0 1.25rem; overflow-wrap: break-word; }
h2 { font-size: 1.2rem; margin: 2.2rem 0 .2rem; }
h3, p, ul { font-size: 1rem; margin: 0 0 .6rem; }
section > p, small, dt, figcaption { color: #55666c; }
.card { background: #fff; border: 1px solid #dfe7e9; border-radius: 10px; padding: 1rem 1.2rem;
  margin-top: .6rem; overflow-x: auto; break-inside: avoid; }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(17rem, 1fr)); gap: 0 .8rem; }
dl, .faces { display: grid; grid-template-columns: repeat(auto-fill, minmax(6.4rem, 1fr));
  gap: .6rem; font-size: .87rem; }
dt, figcaption { font-size: .75rem; }
dl, dd, figure { margin: 0; }
.pill { display: inline-block; padding: .05rem .6rem; margin: .15rem .3rem .15rem 0;
  border-radius: 1em; font-size: .8rem; font-weight: 600; background: #eaeff1; color: #55666c; }
.good { background: #e0f3e8; color: #1d7a4b; }
.bad { background: #fbe5e3; color: #c0322b; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .8rem .3rem 0; text-align: left; }
tr + tr { border-top: 1px solid #edf2f3; }
img { max-width: 100%; border-radius: 8px; vertical-align: middle; }
td img { float: left; width: 4rem; margin-right: .7rem; }
figcaption b, td b { display: block; color: #182226; }
svg { width: 100%; min-width: 46rem; height: auto; }
</style>"""


class Html(str):
    """Finished markup. Any other string that is put on a page is escaped."""

    __slots__ = ()


def join(*parts: str) -> Html:
    """Join markup and plain text."""
    return Html("".join(part if isinstance(part, Html) else escape(part) for part in parts))


def tag(name: str, *parts: str, **attributes: str) -> Html:
    """Make an element, such as `tag("p", "a < b", class_="good")`."""
    listed = "".join(f' {key.rstrip("_")}="{escape(value)}"' for key, value in attributes.items())
    return Html(f"<{name}{listed}>" + ("" if name == "img" else f"{join(*parts)}</{name}>"))


def section(title: str, *parts: str, note: str = "") -> str:
    """Put a heading and a note above some parts. If all parts are empty, so is the section."""
    return join(*parts) and tag("section", tag("h2", title), note and tag("p", note), *parts)


def card(*parts: str, title: str = "") -> str:
    """Put parts in a white box. If all parts are empty, there is no box."""
    return join(*parts) and tag("div", title and tag("h3", title), *parts, class_="card")


def bullets(lines: Sequence[str]) -> str:
    """Make a list, if there are any lines."""
    return tag("ul", *(tag("li", line) for line in lines)) if lines else ""


def table(heads: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    """Make a card with a table, if there are any rows."""
    body = join(*(tag("tr", *(tag("td", cell) for cell in row)) for row in rows))
    return body and card(tag("table", tag("tr", *(tag("th", head) for head in heads)), body))


def image(picture: Image.Image, description: str, style: str = "") -> Html:
    """Embed a picture in the page as a PNG."""
    stream = io.BytesIO()
    picture.save(stream, "PNG")
    data = base64.b64encode(stream.getvalue()).decode()
    return tag("img", alt=description, style=style, src=f"data:image/png;base64,{data}")


def write_page(path: PathLike, title: str, *parts: str) -> None:
    """Write the parts as one page."""
    page = _HEAD + join(tag("title", title), tag("h1", title), *parts)
    with replacing(path) as stream:
        stream.write(page.encode(errors="replace"))
