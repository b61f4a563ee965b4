"""A case is a folder tf-NAME or tflite-NAME with a model, inputs.npz and expected.npz."""

import re
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

WIDE = ("concat", "towers", "irregular")
SHAPES = (*WIDE, "loop", "tensor")


@dataclass(frozen=True)
class Case:
    model: Path

    @property
    def name(self) -> str:
        return self.model.parent.name

    @property
    def inputs(self) -> Path:
        return self.model.with_name("inputs.npz")

    @property
    def expected(self) -> Path:
        return self.model.with_name("expected.npz")

    @property
    def is_graphdef(self) -> bool:
        return self.model.suffix == ".pb"

    @property
    def is_int8(self) -> bool:
        return self.name.endswith("_int8")

    @property
    def family(self) -> str:
        """As `transformer` for tf-transformer_48."""
        return re.sub(r"^\w+-|_\d+$", "", self.name)

    @property
    def size(self) -> int:
        """The number that ends its name, or 0."""
        number = re.search(r"_(\d+)$", self.name)
        return int(number[1]) if number else 0

    @property
    def is_network(self) -> bool:
        return self.family not in SHAPES

    @property
    def is_wide(self) -> bool:
        return self.family in WIDE

    @property
    def is_cnn(self) -> bool:
        return self.is_network and self.family != "transformer"

    @property
    def graphdef(self) -> "Case | None":
        """The network that a TFLite file was converted from, if it lies beside it."""
        name = self.name.partition("-")[2].removesuffix("_int8")
        model = self.model.parent.with_name(f"tf-{name}") / "model.pb"
        return Case(model) if model.exists() else None


def find_cases(folders: list[Path], patterns: list[str]) -> list[Case]:
    found = [Case(model) for folder in folders for model in folder.resolve().glob("**/model.*")]
    chosen = [case for case in found if any(fnmatch(case.name, pattern) for pattern in patterns)]
    return sorted(chosen, key=lambda case: (not case.is_graphdef, not case.is_network, case.family, case.size))


def pairs(cases: list[Case]) -> list[tuple[Case, Case]]:
    """The two largest GraphDefs of each family that comes in sizes."""
    families: dict[str, list[Case]] = {}
    for case in cases:
        if case.is_graphdef and case.size:
            families.setdefault(case.family, []).append(case)
    return [(sizes[-2], sizes[-1]) for sizes in families.values() if len(sizes) > 1]


def typical(cases: list[Case]) -> list[Case]:
    """The networks, and the larger size of each wide graph."""
    smaller = [small for small, _ in pairs(cases)]
    return [case for case in cases if case.is_network or (case.is_wide and case not in smaller)]
