"""Postal addresses: the slot, each country's rules, and the splitting of one line into parts."""

from .slot import Address

__all__ = ["Address"]
