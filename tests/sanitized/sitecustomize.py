"""For `make sanitize`: the editable install's finder would hide the sanitized package."""

import sys

sys.meta_path[:] = [
    finder for finder in sys.meta_path if not type(finder).__module__.startswith("_editable_skbc")
]
