import unittest

import shop


class TotalTest(unittest.TestCase):
    def test_adds_every_price(self):
        self.assertEqual(shop.total([500, 250]), 750)
