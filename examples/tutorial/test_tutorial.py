import subprocess
import sys
from pathlib import Path


def test_both_languages_lower_the_names():
    printed = subprocess.check_output(
        [sys.executable, Path(__file__).with_name("run.py")], text=True
    )
    assert printed.count("4\tBarBara\tLos Angeles\n") == 2
    assert printed.count("ada\ngrace\nedsger\nbarbara\n") == 2
