"""IFEval constraints as text that a reviewer can edit: on each line an id, then its values as JSON."""

import json
from collections.abc import Sequence

from kspeech.agents.drafts import lines_of
from kspeech.records import Constraint

_STRAIGHT = str.maketrans("“”", '""')


def constraint_lines(constraints: Sequence[Constraint]) -> str:
    return "\n".join(
        f"{constraint.id} {json.dumps(constraint.kwargs, ensure_ascii=False)}" if constraint.kwargs else constraint.id
        for constraint in constraints
    )


def read_constraints(field: str) -> list[Constraint]:
    """Raises ValueError."""
    constraints = []
    for line in lines_of(field):
        name, _, values = line.partition(" ")
        try:
            # Spreadsheets and phones curl quotation marks.
            kwargs = json.loads(values if '"' in values else values.translate(_STRAIGHT) or "{}")
            constraints.append(Constraint(id=name, kwargs=kwargs))
        except ValueError, RecursionError:
            example = 'keywords:existence {"keywords": ["나무"]}'
            raise ValueError(f"The constraint {name:.60} cannot be read. A line looks like: {example}") from None
    return constraints
