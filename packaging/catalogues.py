"""Brings the catalogues in translations/ into step with the source, and lists what is left to translate."""

from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from cmig_studio.core.i18n import LANGUAGES, catalogue_path
from cmig_studio.core.styles import preset_styles

SOURCE = Path(__file__).resolve().parent.parent / "cmig_studio"
TRANSLATED = [code for code in LANGUAGES if code != "en"]


def template() -> Catalog:
    """Every text that the source passes to `tr` or `trn`, and the names of the preset styles."""
    texts = Catalog()
    for file, _, text, _, _ in extract_from_dir(SOURCE, keywords={"tr": None, "trn": (1, 2)}):
        # No line numbers, which would change the catalogues with every edit.
        texts.add(text, locations=[(file, None)])
    for style in preset_styles():
        texts.add(style.name, locations=[("styles.toml", None)])
    return texts


def read(code: str) -> Catalog:
    if not catalogue_path(code).exists():
        return Catalog(code, project="CMIG Studio", header_comment=f"# {LANGUAGES[code]}", fuzzy=False)
    with catalogue_path(code).open("rb") as file:
        return read_po(file)


def write(code: str, catalogue: Catalog) -> None:
    for message in catalogue:
        # Babel takes "95% intervals" for a placeholder, and Poedit would then refuse its translations.
        message.flags.discard("python-format")
    with catalogue_path(code).open("wb") as file:
        write_po(file, catalogue, width=0, sort_by_file=True, ignore_obsolete=True, include_lineno=False)


def forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def untranslated(catalogue: Catalog) -> list[Message]:
    return [each for each in catalogue if each.id and (each.fuzzy or not all(forms(each.string)))]


def main() -> None:
    texts = template()
    for code in TRANSLATED:
        catalogue = read(code)
        catalogue.update(texts, no_fuzzy_matching=True, update_creation_date=False)
        write(code, catalogue)
        for message in untranslated(catalogue):
            print(f"{catalogue_path(code).name}: {forms(message.id)[0]}")


if __name__ == "__main__":
    main()
