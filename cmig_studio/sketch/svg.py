"""Writes a scene as SVG, with a named group for each layer and each thing in it."""

import re
from collections import Counter
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainterPath

from cmig_studio.sketch.scene import Group, Item, Scene, Shape, Texture, tile

_COMMANDS = {
    QPainterPath.ElementType.MoveToElement: "M",
    QPainterPath.ElementType.LineToElement: "L",
    QPainterPath.ElementType.CurveToElement: "C",
    QPainterPath.ElementType.CurveToDataElement: " ",
}


def write_svg(scene: Scene, width: int, height: int) -> str:
    writer = _Writer()
    layers = "\n".join(writer.group(layer, ' inkscape:groupmode="layer"') for layer in scene.layers)
    definitions = "\n".join(writer.definitions)
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
        f' width="{width}" height="{height}" viewBox="0 0 {scene.width:g} {scene.height:g}"'
        ' preserveAspectRatio="none" stroke-linecap="round" stroke-linejoin="round">\n'
        f"<title>{_text(scene.title)}</title>\n<defs>\n{definitions}\n</defs>\n{layers}\n</svg>\n"
    )


class _Writer:
    def __init__(self) -> None:
        self.definitions: list[str] = []
        self._patterns: dict[tuple[Texture, str], str] = {}
        self._names: Counter[str] = Counter()

    def group(self, group: Group, attributes: str = "") -> str:
        if (change := group.transform) is not None:
            matrix = (change.m11(), change.m12(), change.m21(), change.m22(), change.dx(), change.dy())
            attributes += f' transform="matrix({" ".join(f"{value:.5f}" for value in matrix)})"'
        if group.clip is not None:
            clip = self._id("clip")
            self.definitions.append(f'<clipPath id="{clip}"><path {_path(group.clip, "clip")}/></clipPath>')
            attributes += f' clip-path="url(#{clip})"'
        # Illustrator and Figma name a layer by its id, Inkscape by its label.
        opening = f'<g id="{self._id(group.name)}" inkscape:label="{_text(group.name)}"{attributes}>'
        return "\n".join([opening, *map(self._item, group.items), "</g>"])

    def _item(self, item: Item) -> str:
        return self.group(item) if isinstance(item, Group) else self._shape(item)

    def _shape(self, shape: Shape) -> str:
        if shape.stroke:
            paint = f'fill="none" stroke="{shape.colour}" stroke-width="{shape.stroke:.1f}"'
        elif shape.texture:
            paint = f'fill="url(#{self._pattern(shape.texture, shape.colour)})"'
        else:
            paint = f'fill="{shape.colour}"'
        opacity = f' opacity="{shape.opacity:.2f}"' if shape.opacity < 1 else ""
        return f"<path {paint}{opacity} {_path(shape.path)}/>"

    def _pattern(self, texture: Texture, colour: str) -> str:
        if (texture, colour) not in self._patterns:
            name = self._patterns[texture, colour] = self._id(texture)
            side, marks = tile(texture)
            self.definitions.append(
                f'<pattern id="{name}" width="{side}" height="{side}" patternUnits="userSpaceOnUse">'
                f'<path fill="{colour}" {_path(marks)}/></pattern>'
            )
        return self._patterns[texture, colour]

    def _id(self, name: str) -> str:
        plain = "-".join(re.findall("[a-z]+", name.lower())) or "group"
        self._names[plain] += 1
        return plain if self._names[plain] == 1 else f"{plain}-{self._names[plain]}"


def _path(path: QPainterPath, use: str = "fill") -> str:
    elements = map(path.elementAt, range(path.elementCount()))
    data = "".join(f"{_COMMANDS[element.type]}{element.x:.1f} {element.y:.1f}" for element in elements)
    rule = f'{use}-rule="evenodd" ' if path.fillRule() == Qt.FillRule.OddEvenFill else ""
    return f'{rule}d="{data}"'


def _text(words: str) -> str:
    # XML has no way to write most control characters, even escaped.
    return escape("".join(filter(str.isprintable, words)))
