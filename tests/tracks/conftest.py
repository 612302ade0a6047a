"""The tests of a track's pages use the made-up site and the browser of tests/report."""

from tests.report.fixtures import *  # noqa: F403
