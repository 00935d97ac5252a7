"""The process that `press` starts: a deck comes in, then progress and the file go out."""

import pickle
import sys
from contextlib import suppress

from PySide6.QtGui import QGuiApplication

from cmig_studio.export.deck.content import Deck
from cmig_studio.export.deck.layout import lay_out_deck
from cmig_studio.export.deck.pictures import encode_pictures
from cmig_studio.export.deck.press import Printed, Product
from cmig_studio.export.deck.sheet import lay_out_sheet
from cmig_studio.export.deck.typesetter import Typesetter


def main() -> None:
    _application = QGuiApplication([])
    # If the studio has gone, nobody wants the file.
    with suppress(BrokenPipeError, EOFError):
        _send(_print(*pickle.load(sys.stdin.buffer)))


def _print(deck: Deck, product: Product) -> Printed:
    if product == "pptx":
        from cmig_studio.export.deck.pptx import TYPEFACE, write_pptx
    else:
        from cmig_studio.export.deck.pdf import write_pdf

    setter = Typesetter(TYPEFACE if product == "pptx" else "")
    pages = (lay_out_sheet if product == "sheet" else lay_out_deck)(deck, setter)
    pictures, faults = encode_pictures(pages, _send)
    if faults:
        return Printed(b"", faults)
    if product == "pptx":
        return Printed(write_pptx(deck.title, pages, pictures))
    return Printed(write_pdf(deck.title, pages, pictures, setter), unknown="".join(sorted(setter.unknown)))


def _send(reply: float | Printed) -> None:
    pickle.dump(reply, sys.stdout.buffer)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
