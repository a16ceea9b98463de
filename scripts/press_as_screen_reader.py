"""Presses the control that has the given name, in the way that a screen reader does on Linux.

It exits with status 1 if no window has such a control. scripts/test-packages calls it.
"""

import sys

import pyatspi  # type: ignore[import-not-found]

control = pyatspi.findDescendant(pyatspi.Registry.getDesktop(0), lambda node: node.name == sys.argv[1])
if control is None:
    sys.exit(1)
control.queryAction().doAction(0)
