"""Texts that are lists of names, such as the ballot "Ada>Ben=Cy" or the candidates "ABC"."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import chain, repeat
from random import Random
from typing import Self

from fmgui.inputs.shapes import CollectionShape
from fmgui.model.values import Value

_SEPARATOR = re.compile(r" ?[>=,|~] ?")
_SPARE_LETTERS = 2  # how many more letters all the fixtures may have than the longest one


class RankingShape(CollectionShape):
    """Its items are the names. With no separators, each is one letter."""

    separators: list[str]  # the commonest first

    @classmethod
    def find(cls, name: str, texts: list[str], in_code: Collection[str]) -> Self | None:
        """None unless all the `texts` are of this kind. The code may know a separator that they lack."""
        shape = cls(name, texts)
        used = Counter(separator for text in texts for separator in _SEPARATOR.findall(text))
        shape.separators = [separator for separator, _ in used.most_common()]
        if used:
            shape.separators += ["="] if ">" in used and "=" in in_code and "=" not in used else []
            names = (name for text in texts for name in shape.items(text))
            return shape if all(re.fullmatch(r"\w+", name) for name in names) else None
        letters, longest = "".join(texts), max(map(len, texts))
        are_names = (
            letters.isalpha()
            and (letters.isupper() or letters.islower())
            and all(len(set(text)) == len(text) and (len(text) < 2 or text not in in_code) for text in texts)
        )
        return shape if are_names and 1 < longest >= len(set(letters)) - _SPARE_LETTERS else None

    def items(self, value: Value) -> list[Value]:
        return _SEPARATOR.split(value) if self.separators and value else list(value)

    def rebuilt(self, value: Value, parts: list[Value]) -> Value:
        between = chain([""], _SEPARATOR.findall(value), repeat("".join(self.separators[:1])))
        return "".join(separator + name for separator, name in zip(between, parts, strict=False))

    def make(self, rng: Random, size: int) -> Value:
        return self._separated_anew(super().make(rng, size), rng)

    def vary(self, value: Value, rng: Random) -> Value:
        return self._separated_anew(value, rng) if rng.random() < 0.2 else super().vary(value, rng)

    def _separated_anew(self, text: str, rng: Random) -> str:
        return _SEPARATOR.sub(lambda _: rng.choice(self.separators[:1] + self.separators or [""]), text)
