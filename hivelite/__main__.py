"""``python -m hivelite`` is the ``hivelite`` command."""

import sys

from hivelite.cli import main

sys.exit(main())
