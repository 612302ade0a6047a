from tests.report.fixtures import *  # noqa: F403
