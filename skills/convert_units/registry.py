"""pint, without the optional libraries that would take half of its time to import."""

import sys
from fractions import Fraction
from typing import Any

_HIDDEN: dict[str, Any] = {name: None for name in ("numpy", "scipy", "babel") if name not in sys.modules}
sys.modules.update(_HIDDEN)
import pint  # noqa: E402

for _name in _HIDDEN:
    del sys.modules[_name]

PintError = pint.PintError
UNITS: Any = pint.UnitRegistry(non_int_type=Fraction, on_redefinition="ignore")
