"""What a property file gets from `from kea import *`."""

import random
import string
import time

from . import strategies as st
from ._bundle import Bundle
from ._device import Device
from ._engine import UiObjectNotFoundError
from ._marks import KeaTest, initializer, mainPath, precondition, rule

d = Device()

__all__ = [
    "Bundle",
    "KeaTest",
    "UiObjectNotFoundError",
    "d",
    "initializer",
    "mainPath",
    "precondition",
    "random",
    "rule",
    "st",
    "string",
    "time",
]
