"""A real test that fails, for a scripted agent to run."""

NAME = "test_timeout_is_retried"
PATH = "tests/test_pay.py"
SOURCE = f"""import unittest


class Payments(unittest.TestCase):
    def {NAME}(self):
        self.assertEqual(1, 2, "charge attempts")
"""
COMMAND = "python -B -m unittest discover tests"
