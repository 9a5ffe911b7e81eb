from tests.support.voices import booth  # noqa: F401
