"""`python -m abstract` is the `abstract` command."""

from abstract.cli import main

raise SystemExit(main())
