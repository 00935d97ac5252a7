"""Marks the text that people read, so that it can be translated."""

import gettext

_catalogue = gettext.NullTranslations()


def tr(message: str) -> str:
    return _catalogue.gettext(message)


def trn(one: str, many: str, n: int) -> str:
    """The form for `n` things. Both forms are format strings that the caller fills."""
    return _catalogue.ngettext(one, many, n)
