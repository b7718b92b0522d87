"""Results that read best as text."""


class ShownAsText:
    """A notebook shows all that `print` would. `repr` stays short, for lists of such things."""

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": str(self)}
