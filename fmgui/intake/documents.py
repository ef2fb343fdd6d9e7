"""Text that is not plain JSON: pages, saved as text, Markdown or HTML."""

import io
import re
from dataclasses import replace

from fmgui.intake import limits
from fmgui.intake.errors import NotACase, Unreadable
from fmgui.intake.found import Findings, Found, fallback_id
from fmgui.intake.jsons import read_json
from fmgui.intake.page import case_from_page, split_pages
from fmgui.model.case import Location

_HTML = re.compile(r"\s*(?:<!--.*?-->\s*|<\?xml.*?>\s*)*+<(?:!doctype|[a-z]\w*)[\s>]", re.I | re.DOTALL)
_RECORD_START = re.compile(r'^[ \t]*[\[{]\s*["{]', re.MULTILINE)


def read_document(text: str, location: Location, *, too_large: bool) -> Findings:
    if _HTML.match(text) and not too_large:
        from fmgui.intake.markup import text_of_html

        text = text_of_html(text)
    if too_large:
        looks_like_one = re.search(r"(?i)case contract|1 / the failure", text)
        raise (Unreadable if looks_like_one else NotACase)(limits.TOO_LARGE)
    if pages := split_pages(text):
        for number, page in enumerate(pages, 1):
            place = replace(location, item=number) if len(pages) > 1 else location
            yield Found(place, case_from_page(page, place, fallback_id(place)))
    elif '"implementations"' in text and (record := _only_json(text)):
        yield from read_json(io.BytesIO(record.encode("utf-8", "replace")), b"", location)
    else:
        raise NotACase("this is not a case: neither a JSON record nor the text of a case's page")


def _only_json(text: str) -> str | None:
    """A record in a Markdown fence, or as a browser shows it, with no more than a few lines around it."""
    start, end = _RECORD_START.search(text), max(text.rfind("}"), text.rfind("]")) + 1
    if start and len((text[: start.start()] + text[end:]).split()) < 40:
        return text[start.start() : end]
    return None
