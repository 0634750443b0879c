"""A tiny shop, with one bug for its test to find."""


def total(prices: list[int]) -> int:
    return sum(prices[1:])
