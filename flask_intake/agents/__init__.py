"""Agents that reason with a model and act through tools. Usable without Flask."""

from ..tracing import Session, Span
from .agent import Agent
from .engine import Engine
from .react import ReAct, TextReAct
from .tools import Tool, tool

__all__ = ["Agent", "Engine", "ReAct", "Session", "Span", "TextReAct", "Tool", "tool"]
