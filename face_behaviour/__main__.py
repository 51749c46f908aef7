"""`python -m face_behaviour` is the `face-behaviour` command."""

import sys

from face_behaviour.cli.main import main

sys.exit(main())
